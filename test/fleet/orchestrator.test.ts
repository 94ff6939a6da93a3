import { expect, test } from 'vitest';
import { z } from 'zod';
import { capSchema, eventSchema } from '../../src/demand/request.ts';
import { startSite } from '../support/site.ts';

const OPERATOR = { writer: 'operator' };
const NONE = 200;
const COSTS = { north: 1, south: 2, depot: 3 };
const SITES = Object.keys(COSTS);

/** Three fake gateways, which each draw 100 kW and offer 20. A cap is 1 / 0.96 of what its site is to draw. */
async function start(context, { config, limit, ...more } = {}) {
  const values = SITES.flatMap((id) =>
    Object.entries({ demand: 100, shed: 0, flexible: 20, cost: COSTS[id], cap: NONE }).map(([name, value]) => [
      `${id}.${name}`,
      value,
    ]),
  );
  const site = await startSite(
    context,
    { '*.cap': { min: 10, max: NONE, fallback: NONE, writers: ['operator', 'agent:fleet'], ...limit } },
    {
      values: Object.fromEntries(values),
      agents: { fleet: { type: 'orchestrator', every: '5m', config: { sites: SITES, ...config } } },
      ...more,
    },
  );
  return Object.assign(site, {
    /** What each is asked to shed of its 100 kW. */
    asked: () => SITES.map((id) => Math.max(0, Math.round(100 - 0.96 * site.plant.values[`${id}.cap`]))),
    async cap(kw) {
      const wish = (kw ? capSchema : eventSchema).parse({ ...(kw && { kw }), for: '3h', fleet: true });
      const placed = await site.operations.demand.place(wish, OPERATOR);
      await site.advance('0s');
      return placed;
    },
    problems: () => site.operations.health().problems?.join() ?? '',
  });
}

test('the cheapest site sheds first, a renewal sends nothing, and a cancel frees all', async (context) => {
  const site = await start(context);
  expect(site.plant.writes).toEqual([]);
  await site.cap(272.7);
  expect(site.asked()).toEqual([20, 10, 0]);
  Object.assign(site.plant.values, { 'north.demand': 80, 'north.shed': 20, 'north.flexible': 0 });
  for (let run = 0; run < 4; run++) await site.advance('5m');
  expect(site.plant.writes).toHaveLength(2);
  expect(site.operations.status().demand).toMatchObject([{ kw: 272.7, fleet: true }]);

  await site.operations.demand.cancel(undefined, OPERATOR);
  await site.advance('0s');
  await site.advance('1s');
  expect(site.asked()).toEqual([0, 0, 0]);
});

test('a site whose share ends is held to its normal demand for an hour, while it has an offer and others shed', async (context) => {
  const site = await start(context, { config: { cap_kw: 272.7 } });
  const caps = () => SITES.map((id) => Math.round(site.plant.values[`${id}.cap`]));
  async function runWith(values, runs = 1) {
    Object.assign(site.plant.values, values);
    for (let run = 0; run < runs; run++) await site.advance('5m');
    await site.advance('1s');
    return caps();
  }
  expect(await runWith({})).toEqual([83, 94, NONE]);
  expect(await runWith({ 'north.flexible': 40 }, 11)).toEqual([73, 104, NONE]);
  expect(await runWith({}, 2)).toEqual([73, NONE, NONE]);

  await runWith({ 'north.flexible': 20 });
  expect(await runWith({ 'north.flexible': 40 })).toEqual([73, 104, NONE]);
  expect(await runWith({ 'south.flexible': 0 })).toEqual([73, NONE, NONE]);

  await runWith({ 'north.flexible': 20, 'south.flexible': 20 });
  expect(await runWith({ 'north.flexible': 40 })).toEqual([73, 104, NONE]);
  expect(await runWith({ 'depot.demand': 50 })).toEqual([NONE, NONE, NONE]);
});

test('a silent site still counts, with what it had shed, also after a restart', async (context) => {
  const site = await start(context, { config: { cap_kw: 272.7 } });
  Object.assign(site.plant.values, { 'north.demand': 80, 'north.shed': 20, 'north.flexible': 0 });
  await site.advance('5m');
  site.plant.silent.add('north');
  await site.advance('5m');
  expect(site.asked().slice(1)).toEqual([20, 10]);
  await site.restart();
  await site.advance('30s');
  expect(site.asked().slice(1)).toEqual([20, 10]);
  expect(site.problems()).toContain('north is silent, and counts as 100 kW');
});

test('a site that was never heard counts as its highest cap', async (context) => {
  const site = await start(context, { agents: {}, limit: { writers: ['operator'] } });
  site.plant.silent.add('depot');
  await site.restart({
    agents: { fleet: { type: 'orchestrator', config: { sites: SITES, cap_kw: 350 } } },
    limits: { '*.cap': { min: 10, max: NONE, fallback: NONE, writers: ['agent:fleet'] } },
  });
  await site.advance('30s');
  expect(site.asked()).toEqual([20, 20, 0]);
  expect(site.problems()).toMatch(/10 kW out of reach.*depot has never reported, and counts as 200 kW/);
});

test('the others make up for a site that refuses, which is asked again later', async (context) => {
  const site = await start(context);
  site.plant.onWrite = (point) => (point === 'north.cap' ? 'failed' : undefined);
  await site.cap(272.7);
  await site.advance('5m');
  expect(site.asked()).toEqual([0, 20, 10]);
  expect(site.problems()).toContain('north did not take its share');
  site.plant.onWrite = undefined;
  for (const time of ['5m', '5m', '5m', '1s']) await site.advance(time);
  expect(site.asked()).toEqual([20, 10, 0]);
});

test('its own envelope bounds it: a least cap, an operator who holds a site, and a halt', async (context) => {
  const site = await start(context, { limit: { min: 88.5 } });
  await site.set('north.cap', NONE, { for: '2h' });
  await site.cap(277.8);
  expect(site.asked()).toEqual([0, 15, 10]);
  await site.operations.supervision.halt(OPERATOR);
  await site.advance('5m');
  expect(site.asked()).toEqual([0, 0, 0]);
});

test('in shadow mode it shares out, and sends nothing', async (context) => {
  const site = await start(context, { mode: 'shadow' });
  expect((await site.cap(272.7)).warnings).toEqual([expect.stringContaining('shadow mode')]);
  await site.advance('5m');
  expect(site.operations.status().leases.map(({ point }) => point)).toEqual(['north.cap', 'south.cap']);
  expect([site.plant.writes, site.problems()]).toEqual([[], '']);
});

test("the site file's cap follows its schedule, and an event takes all that is on offer", async (context) => {
  const schedules = { peak: { weekly: { mon: ['10:30-11:00'] } } };
  const site = await start(context, { config: { cap_kw: 293, during: 'peak' }, schedules });
  const seen = [site.asked()];
  for (const time of ['30m', '30m']) {
    await site.advance(time);
    seen.push(site.asked());
  }
  await site.cap(undefined);
  expect([...seen, site.asked()].map(String)).toEqual(['0,0,0', '10,0,0', '0,0,0', '20,20,20']);
});

test('what could do nothing is refused', async (context) => {
  const site = await start(context);
  const config = (more) => ({ agents: { fleet: { type: 'orchestrator', config: { sites: SITES, ...more } } } });
  await expect(site.operations.demand.place(capSchema.parse({ kw: 9, for: '1h' }), OPERATOR)).rejects.toThrow(
    '--fleet',
  );
  await expect(site.reload(config({ sites: ['north', 'north'] }))).rejects.toThrow('listed twice');
  await expect(site.reload(config({ sites: ['north', 'suoth'] }))).rejects.toThrow('south.');
  await expect(site.reload(config({ cap_kw: 5, during: 'peak' }))).rejects.toThrow('unknown schedule');
  await site.reload(config({ sites: [], cap_kw: 5 }));
  expect(site.problems()).toContain('can hold no cap');
  const limits = { 'north.cap': { min: 10, max: NONE, fallback: NONE } };
  await site.reload({ agents: {}, limits });
  await expect(site.cap(100)).rejects.toThrow('needs one orchestrator');
});

test("it shares a cap on one site's meter among the agents that can shed, and makes up for one that fails", async (context) => {
  const writers = ['agent:fleet', 'api:battery', 'api:chargers', 'api:bystander'];
  const site = await startSite(
    context,
    { 'plant.*': { min: 0, max: 30, fallback: 0, writers } },
    {
      values: { 'meter.power': 100, 'plant.battery': 0, 'plant.chargers': 0, 'plant.bystander': 0 },
      devices: { meter: { driver: 'fake', id: 'meter', unit: 'kW' }, plant: { driver: 'fake', id: 'plant' } },
      demand: { meter: 'meter.power' },
      agents: { fleet: { type: 'orchestrator', every: '5m' } },
    },
  );
  const broken = new Set();
  for (const [id, cost, capability] of [
    ['battery', 1, 'shed'],
    ['chargers', 2, 'shed'],
    ['bystander', 0, 'watch'],
  ]) {
    const point = `plant.${id}`;
    async function run({ input, propose }) {
      if (broken.has(id)) throw new Error('it is broken');
      if (input.action === 'shed') propose([{ point, value: input.kw }], input.reason, 360_000);
      const shed_kw = site.plant.values[point];
      return { state: null, result: { shed_kw, flexible_kw: 20 - shed_kw, cost_per_kwh: cost } };
    }
    const create = () => ({ inputs: [], outputs: [point], stateSchema: z.unknown(), run });
    const type = { configSchema: z.unknown(), problems: () => [], create };
    await site.operations.runtime.add({ id, settings: { trigger: 'manual', capabilities: [capability] }, type });
  }
  async function after(time) {
    const { values } = site.plant;
    values['meter.power'] = 100 - values['plant.battery'] - values['plant.chargers'];
    await site.advance(time);
    return ['battery', 'chargers', 'bystander'].map((id) => Math.round(site.plant.values[`plant.${id}`]));
  }
  await site.operations.demand.place(capSchema.parse({ kw: 75.8, for: '1h', fleet: true }), OPERATOR);
  expect([await after('0s'), await after('5m')]).toEqual([
    [20, 5, 0],
    [20, 5, 0],
  ]);
  broken.add('battery');
  expect((await after('5m'))[1]).toBe(20);
  expect(site.operations.health().problems.join()).toContain('agent battery makes no offer');
  await site.operations.demand.cancel(undefined, OPERATOR);
  expect(await after('2m')).toEqual([0, 0, 0]);
});
