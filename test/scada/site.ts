import { expect } from 'vitest';
import { eventually } from '../support/cli.ts';
import { startMosquitto } from '../support/mosquitto.ts';
import { startSite } from '../support/site.ts';

export const SETPOINT = { min: 16, max: 26, fallback: 21, writers: ['operator', 'scada'] };

/** A SCADA host on this broker, which keeps all that the site `test` publishes. */
export async function hostOn(broker) {
  const host = await broker.connect('gridwarden/test/#');
  const heard = (topic) =>
    host.messages.filter((each) => each.topic === `gridwarden/test/${topic}`).map(({ payload }) => JSON.parse(payload));
  const send = (kind, message, options) => host.publish(`gridwarden/test/${kind}`, message, options);
  return {
    heard,
    send,
    seqs: () => heard('telemetry/lobby').map(({ seq }) => seq),
    online: (times = 1) =>
      eventually(() => expect(heard('status').filter(({ state }) => state === 'online')).toHaveLength(times)),
    async request(kind, message, options) {
      const before = heard(`${kind}/result`).length;
      await send(kind, message, options);
      await eventually(() => expect(heard(`${kind}/result`)).toHaveLength(before + 1));
      return heard(`${kind}/result`).at(-1);
    },
  };
}

/** The real daemon on a virtual clock, a mosquitto, and a host. */
export async function scadaSite(context, { scada, limit, main, before, ...more } = {}) {
  const broker = await startMosquitto(context);
  const host = await hostOn(broker);
  await before?.(host);
  const site = await startSite(
    context,
    { 'lobby.setpoint': { ...SETPOINT, ...limit } },
    { brokers: { main: { url: broker.url, ...main } }, scada: { broker: 'main', ...scada }, ...more },
  );
  context.onTestFailed(() => console.error(site.logged.join('\n')));
  await host.online();
  const isCutOff = () =>
    eventually(() => expect(site.operations.health().problems?.[0]).toContain('scada: no connection'));
  async function outage() {
    await eventually(() => expect(host.seqs()).not.toEqual([]));
    await broker.stop();
    await isCutOff();
  }
  /** A daemon whose first attempt finds the broker sends its polls as live ones, maybe before the host is back. */
  async function recover() {
    await isCutOff();
    await broker.start();
  }
  return { broker, host, site, outage, recover };
}
