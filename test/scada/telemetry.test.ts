import { expect, test } from 'vitest';
import { eventually } from '../support/cli.ts';
import { startMosquitto } from '../support/mosquitto.ts';
import { hostOn, scadaSite } from './site.ts';

const upTo = (last, first = 1) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const distinct = (seqs) => [...new Set(seqs)].sort((a, b) => a - b);
async function poll(site, times) {
  for (let count = 0; count < times; count++) await site.advance();
}

test('after an outage with a restart in it, the host has every seq, with its original time', async (context) => {
  const { host, site, outage, recover } = await scadaSite(context);
  await outage();
  await poll(site, 10);
  await site.restart();
  site.plant.silent.add('lobby.fan');
  await poll(site, 10);
  await recover();
  await eventually(() => expect(distinct(host.seqs())).toEqual(upTo(22)));

  expect(host.heard('telemetry/lobby').at(-1)).toEqual({
    ...{ seq: 22, time: '2027-01-04T10:00:20.000Z', historical: true, simulated: true },
    ...{ values: { temperature: 19, setpoint: 20, cooling: 26 }, bad: { fan: 'timeout' } },
  });
  await site.advance();
  await eventually(() => expect(host.seqs().at(-1)).toBe(23));
  expect(host.heard('telemetry/lobby').at(-1).historical).toBeUndefined();
  expect(site.operations.status().backlog).toBe(0);
});

test('after a crash the stored backlog is sent, and no seq is used again', async (context) => {
  const { host, site, outage, recover } = await scadaSite(context);
  await outage();
  await poll(site, 5);
  await site.operations.flush();
  await poll(site, 3);
  await site.crash();
  await recover();
  await eventually(() => expect(distinct(host.seqs())).toEqual([...upTo(6), 100_001]));
});

test('field case 33: at the cap the oldest messages go, and the drops are reported', async (context) => {
  const { host, site, outage, recover } = await scadaSite(context, { scada: { max_backlog: 1000 } });
  await outage();
  const owedBefore = site.operations.status().backlog;
  await poll(site, 1200);
  await recover();
  await eventually(() => expect(host.seqs()).toEqual([1, ...upTo(1201, 202)]));

  expect(host.heard('telemetry/lobby')[1].time).toBe('2027-01-04T10:03:21.000Z');
  await eventually(() => expect(host.heard('state').at(-1)).toMatchObject({ backlog: 0, dropped: 200 + owedBefore }));
  expect(site.logged.filter((line) => line.includes('scada.max_backlog'))).toHaveLength(1);
});

test('with its broker down it fails over to the next, and sends the backlog there', async (context) => {
  const { broker, site, outage } = await scadaSite(context);
  const spare = await startMosquitto(context);
  const host = await hostOn(spare);
  await outage();
  await poll(site, 3);
  const brokers = { main: { url: broker.url }, spare: { url: spare.url, mqtt_version: 5 } };
  await site.reload({ brokers, scada: { broker: ['main', 'spare'] } });
  await eventually(() => expect(host.seqs().slice(-3)).toEqual([2, 3, 4]));
  expect(site.operations.health()).toEqual({ status: 'ok' });
});

test('by exception, a point is sent for a drift past its deadband, a fault and the heartbeat', async (context) => {
  const by_exception = { heartbeat: '1m', deadband: { 'lobby.temperature': 0.5, 'lobby.*': 100 } };
  const { host, site, outage, recover } = await scadaSite(context, { scada: { by_exception } });
  const read = (temperature) => {
    site.plant.values['lobby.temperature'] = temperature;
    return site.advance();
  };
  for (const temperature of [19.25, 19.5, 19.75]) await read(temperature);
  await eventually(() => expect(host.seqs()).toEqual([1, 2]));
  await outage();
  site.plant.silent.add('lobby.temperature');
  await poll(site, 2);
  site.plant.silent.clear();
  await read(19.5);
  await site.advance('55s');
  await recover();

  await eventually(() => expect(distinct(host.seqs())).toEqual(upTo(5)));
  const bySeq = new Map(host.heard('telemetry/lobby').map(({ seq, values, bad }) => [seq, { ...values, ...bad }]));
  expect([...bySeq.values()].slice(1)).toEqual([
    { temperature: 19.5 },
    { temperature: 'timeout' },
    { temperature: 19.5 },
    { setpoint: 20, cooling: 26, fan: false },
  ]);
});

test('a point that goes stale with no reading to say so is told stale, once', async (context) => {
  const { host, site } = await scadaSite(context, { values: { 'lobby.setpoint': 20 } });
  site.clock.advance(4000);
  await eventually(() => expect(host.heard('telemetry/lobby')[1]).toMatchObject({ bad: { setpoint: 'stale' } }));
  site.clock.advance(4000);
  await site.operations.supervision.halt({ writer: 'operator' });
  await eventually(() => expect(host.heard('state').at(-1).halted).toBe(true));
  expect(host.seqs()).toEqual([1, 2]);
});
