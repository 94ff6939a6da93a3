import { expect, test } from 'vitest';
import { rules, startSite, VALUES } from '../support/site.ts';

const POINT = 'lobby.setpoint';
const LIMIT = { min: 16, max: 26, fallback: 21, writers: ['operator', 'scada'] };
const values = { ...VALUES, 'meter.power': 5 };
const device = (id, more) => ({ [id]: { driver: 'fake', id, ...more } });

async function leased(context, limit = {}) {
  const site = await startSite(context, { [POINT]: { ...LIMIT, ...limit } }, { values });
  await site.set(POINT, 24, { for: '1h' });
  return site;
}

test('an unchanged site file reconnects nothing and ends no lease', async (context) => {
  const site = await leased(context);
  expect(await site.reload()).toMatchObject({ devices: { added: [], changed: [], removed: [] } });
  expect([site.plant.opened, site.plant.writesTo(POINT)]).toEqual([['lobby', 'meter'], [24]]);
  expect((await site.audit()).at(-1)).toMatchObject({ cause: 'reload', writer: 'operator' });
});

test('only a device that changed is opened again, and a new pace ends no lease on it', async (context) => {
  const site = await leased(context);
  const { devices } = await site.reload({ devices: device('lobby', { every: '5s' }) });
  expect(devices).toEqual({ added: [], changed: ['lobby'], removed: ['meter'] });
  expect(site.operations.status()).toMatchObject({ devices: [{ id: 'lobby', state: 'up' }], leases: [{ value: 24 }] });
  await site.advance('1h');
  expect([site.plant.opened, site.plant.writesTo(POINT)]).toEqual([
    ['lobby', 'meter', 'lobby'],
    [24, 21],
  ]);
});

test('an invalid file, or a change that needs a restart, leaves the old one running', async (context) => {
  const site = await leased(context);
  await expect(site.reload({ mode: 'on' })).rejects.toThrow('mode: unknown value');
  await expect(site.reload({ data_dir: '/elsewhere' })).rejects.toThrow('needs a restart');
  expect((await site.set(POINT, 25)).outcome).toBe('confirmed');
  expect(site.logged.filter((line) => line.startsWith('error reload refused'))).toHaveLength(2);
});

test.for([
  ['goes to shadow mode', { mode: 'shadow' }],
  ['removes the limit', { limits: {} }],
  ['removes the device', { limits: {}, devices: device('meter') }],
  [
    'readdresses the point',
    { devices: device('lobby', { unit_id: 9 }), limits: { [POINT]: { ...LIMIT, fallback: 17 } } },
  ],
])('a file that %s first gets the old fallback applied, or is refused', async ([, changes], context) => {
  const site = await leased(context);
  site.plant.silent.add('lobby');
  await expect(site.reload(changes)).rejects.toThrow('back at its fallback first');
  expect(site.operations.status()).toMatchObject({ mode: 'live', owed: [{ point: POINT }] });
  site.plant.silent.clear();
  await site.reload(changes);
  await site.advance('2h');
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
  expect(site.operations.health()).toEqual({ status: 'ok' });
});

test.for([
  ['range', { max: 23 }, '0s'],
  ['list of writers', { writers: ['scada'] }, '0s'],
  ['max_hold', { max_hold: '5m' }, '5m'],
])('a tighter %s applies to the lease in force', async ([, change, time], context) => {
  const site = await leased(context);
  await site.reload({ limits: { [POINT]: { ...LIMIT, ...change } } });
  await site.advance(time);
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
});

test('a fallback that a reload brings in is owed after a crash', async (context) => {
  const site = await leased(context, { fallback: 'hold' });
  const changes = { limits: { [POINT]: LIMIT } };
  await site.reload(changes);
  await site.crash(changes);
  expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
});

test('going live carries over no lease and no interval from shadow mode, and a reload refunds none', async (context) => {
  const site = await startSite(context, { [POINT]: { ...LIMIT, min_interval: '1h' } }, { mode: 'shadow' });
  await site.set(POINT, 24);
  await site.reload({ mode: 'live' });
  expect((await site.set(POINT, 22, { writer: 'scada' })).outcome).toBe('confirmed');
  await site.reload({ mode: 'live' });
  expect(rules(await site.set(POINT, 23, { writer: 'scada' }))).toEqual(['min_interval']);
});

test('an agent keeps its state, and takes up its new settings at once', async (context) => {
  const zones = (low) => ({ lobby: { temperature: 'lobby.temperature', heating: POINT, comfort_c: [low, 26] } });
  const site = await startSite(
    context,
    { [POINT]: { ...LIMIT, writers: ['agent:a'] } },
    { zones: zones(20), agents: { a: { type: 'energy' } } },
  );
  await site.reload({ zones: zones(22) });
  expect([site.plant.writesTo(POINT), site.operations.agents()[0].runs]).toEqual([[20.5, 22.5], 2]);
});

test("a ramp's step that waits for its bus does not leave under a new site file", async (context) => {
  const site = await leased(context, { max_step: 4, fallback: 16, fallback_ramp: '1m' });
  const queue = Promise.withResolvers();
  site.plant.beforeSend = () => queue.promise;
  const released = site.release(POINT);
  const reloaded = site.reload({ limits: { [POINT]: { ...LIMIT, max_step: 1, fallback: 16, fallback_ramp: '1m' } } });
  await expect.poll(() => site.logged.join()).toContain('reloaded the site file');
  queue.resolve();
  await Promise.all([released, reloaded]);
  await site.advance('5s');
  expect(site.plant.writesTo(POINT)).toEqual([24, 23]);
});
