import { expect, test } from 'vitest';
import { gatewayDriver } from '../../drivers/gateway/driver.ts';
import { complaints, eventually, openBench } from '../drivers/bench.ts';
import { driverSuite } from '../drivers/suite.ts';
import { startMosquitto } from '../support/mosquitto.ts';

const ENTRY = { broker: 'main', max_kw: 200 };

/** A scripted site on a real broker. `answer` may replace its reply. */
async function scriptedSite(context) {
  const broker = await startMosquitto(context);
  const peer = await broker.connect('gridwarden/north/fleet');
  const site = { report: { demand_kw: 90, shed_kw: 0, flexible_kw: 9, cost_per_kwh: 1, cap_kw: null } };
  peer.client.on('message', (topic, payload) => {
    const { id, action, kw = null } = JSON.parse(payload);
    if (action !== 'report' && !site.answer) site.report.cap_kw = kw;
    const reply = site.answer ? site.answer(id) : { id, result: site.report };
    if (reply) peer.client.publish(`${topic}/result`, JSON.stringify(reply));
  });
  const sent = () => peer.messages.map(({ payload }) => JSON.parse(payload));
  return { broker, peer, site, sent, changes: () => sent().filter(({ action }) => action !== 'report') };
}

async function start(context, entry) {
  const scripted = await scriptedSite(context);
  const { north } = openBench(context, gatewayDriver, { north: { ...ENTRY, ...entry } }, { main: scripted.broker });
  await eventually(async () => expect((await north.poll()).demand).toBe(90));
  return { ...scripted, north };
}

async function asPeer(context) {
  const { broker, site, changes } = await scriptedSite(context);
  const report = (demand_kw) => Object.assign(site.report, { demand_kw });
  return {
    ...{ entry: { ...ENTRY, site: 'north', timeout: '2s' }, brokers: { main: broker }, place: String(broker.port) },
    ...{ report, reportNothing: () => report(null), stop: broker.stop, start: broker.start },
    writes: () => changes().map(({ kw }) => kw),
  };
}

driverSuite('gateway', gatewayDriver, asPeer, { temperature: 'demand', setpoint: 'cap' });

test('a cap is sent once with an id and an expiry, and polls keep it until its release', async (context) => {
  const { north, sent, changes } = await start(context);
  expect(north.latest).toEqual({ demand: 90, shed: 0, flexible: 9, cost: 1, cap: 200 });
  expect(await north.write('cap', 80)).toEqual({ outcome: 'confirmed' });
  expect(north.latest.cap).toBe(80);
  await north.poll();
  expect(sent().at(-1)).toMatchObject({ action: 'report', keep_kw: 80, for: '300000ms' });
  expect(await north.write('cap', 200)).toEqual({ outcome: 'confirmed' });
  await north.poll();
  expect(sent().at(-1).keep_kw).toBeUndefined();
  const envelope = { id: expect.any(String), expires: expect.any(String) };
  expect(changes()).toMatchObject([{ ...envelope, action: 'cap', kw: 80 }, { action: 'release' }]);
});

test('nothing leaves for a cap of nothing, or over the most that the site can draw', async (context) => {
  const { north, changes } = await start(context);
  for (const kw of [0, 201]) expect((await north.write('cap', kw)).outcome).toBe('not_sent');
  await north.poll();
  expect(changes()).toEqual([]);
});

test('a refusal, another value, a garbled reply and silence are told apart, and missing is not zero', async (context) => {
  const { site, north } = await start(context, { timeout: '1s' });
  site.report.demand_kw = null;
  expect((await north.poll()).demand).toEqual({ bad: 'invalid' });
  site.answer = (id) => ({ id, error: 'it is halted' });
  expect(await north.write('cap', 80)).toEqual({ outcome: 'failed', detail: 'the site refuses: it is halted' });
  site.answer = (id) => ({ id, result: site.report });
  expect((await north.write('cap', 80)).outcome).toBe('mismatch');
  site.answer = (id) => ({ id, result: { ...site.report, flexible_kw: -1 } });
  expect((await north.poll()).flexible).toEqual({ bad: 'garbled' });
  site.answer = () => ({ id: 'that of another request', result: { ...site.report, cap_kw: 70 } });
  expect(await north.write('cap', 70)).toEqual({ outcome: 'unknown', detail: expect.stringContaining('no reply') });
});

test('nothing is queued for a site or a broker that is away, and a release that cannot leave ends the renewals', async (context) => {
  const { broker, peer, north, sent, changes } = await start(context);
  await north.write('cap', 80);
  await peer.publish('gridwarden/north/status', { state: 'offline' });
  await eventually(() => expect(north.latest.demand).toEqual({ bad: 'offline' }));
  expect((await north.write('cap', 70)).outcome).toBe('not_sent');
  await broker.stop();
  await eventually(() => expect(north.cause).toContain(String(broker.port)));
  expect((await north.write('cap', 200)).outcome).toBe('not_sent');
  await broker.start();
  await eventually(async () => expect((await north.poll()).demand).toBe(90));
  expect([changes().length, sent().at(-1).keep_kw]).toEqual([1, undefined]);
});

test('a site needs its greatest power, and cannot be counted twice', () => {
  expect(complaints(gatewayDriver, { broker: 'main' })).toEqual([expect.stringContaining('max_kw')]);
  const entries = [
    ['north', ENTRY],
    ['again', { ...ENTRY, site: 'north' }],
  ];
  const devices = new Map(entries.map(([id, entry]) => [id, gatewayDriver.schema.parse(entry)]));
  expect(gatewayDriver.review(devices).errors).toEqual([{ path: ['again'], message: 'it is the same site as north' }]);
});
