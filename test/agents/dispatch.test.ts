import { expect, test } from 'vitest';
import { startFeeder } from '../support/feeder.ts';
import { startSite } from '../support/site.ts';

const GRID = { name: 'grid', pmax_mw: 10, cost_per_mwh: 90 };
const GAS = { name: 'gas', pmax_mw: 1.5, cost_per_mwh: 60, cost_per_mw2h: 15 };
const BIOGAS = { name: 'biogas', pmax_mw: 1, cost_per_mwh: 45 };

/** Its points are in kW. */
function startPlant(context, { gas = {}, limit = {}, every = '1m' } = {}) {
  const generators = [
    { ...GRID, pmax_mw: 0.5 },
    { ...GAS, setpoint: 'plant.gas', running: 'plant.gas_runs', ...gas },
    { ...BIOGAS, setpoint: 'plant.biogas' },
  ];
  const writable = { min: 0, max: 1500, fallback: 0, writers: ['operator', 'agent:d'] };
  return startSite(
    context,
    { 'plant.gas': { ...writable, ...limit }, 'plant.biogas': writable },
    {
      values: { 'plant.load': 1800, 'plant.gas': 0, 'plant.biogas': 0, 'plant.gas_runs': true },
      devices: { plant: { driver: 'fake', id: 'plant', unit: 'kW' } },
      agents: { d: { type: 'dispatch', every, config: { load: 'plant.load', generators } } },
    },
  );
}
const outputs = ({ plant }) => [plant.values['plant.gas'], plant.values['plant.biogas']];

test('it fills the cheapest first, in the unit of each point, and falls back once the load is stale', async (context) => {
  const site = await startPlant(context);
  await site.advance();
  expect(outputs(site)).toEqual([800, 1000]);
  expect(site.logged.join('\n')).toMatch(/chose "[^"]+": /);

  site.plant.silent.add('plant.load');
  site.plant.writes.length = 0;
  for (let minute = 0; minute < 3; minute++) await site.advance('1m');
  expect(site.plant.writes.map(([, value]) => value)).toEqual([0, 0]);
  expect(site.logged.join('\n')).toContain('no fresh reading of plant.load');
});

test.for([
  [{ gas: { ramp_mw_per_min: 0.3 } }, [300, 600, 800]],
  [{ limit: { max_step: 350 } }, [350, 700, 800]],
  [{ limit: { max: 500 } }, [500]],
])('it keeps to a ramp and to the limits: %j', async ([options, steps], context) => {
  const site = await startPlant(context, options);
  for (let minute = 0; minute < 4; minute++) await site.advance('1m');
  expect(site.plant.writesTo('plant.gas')).toEqual(steps);
});

test('the others make up for a generator that an operator holds, and a shortfall is told', async (context) => {
  const site = await startPlant(context);
  await site.advance();
  await site.set('plant.biogas', 400);
  await site.advance('1m');
  expect(outputs(site)).toEqual([1000, 400]);

  site.plant.values['plant.gas_runs'] = false;
  await site.advance('1m');
  expect(site.logged.join('\n')).toContain('the generators fall short of the load');
});

test('with no load to measure, it answers for a supposed one', async (context) => {
  const generators = [GRID, BIOGAS];
  const site = await startSite(context, {}, { agents: { d: { type: 'dispatch', config: { generators } } } });
  const ask = (input) => site.operations.runtime.get('d').trigger({ writer: 'operator' }, { input });
  expect((await ask({ load_mw: 3 })).result).toMatchObject({ cost_per_hour: 225, marginal_price_per_mwh: 90 });
  await expect(ask(undefined)).rejects.toThrow('expected a load');
});

test('on a network it plans the day ahead, and leaves out an engine whose bus is dead', async (context) => {
  const site = await startFeeder(context, (document) => {
    const config = { network_id: 'town', load: 'sim.load', generators: [GRID, GAS, BIOGAS] };
    document.agents = { d: { type: 'dispatch', every: '15m', config } };
    for (const limit of Object.values(document.limits)) limit.writers = ['operator', 'agent:d'];
  });
  await site.advance(3 * 3600, 900);
  // The gas engine's marginal cost, 60 + 30 P, meets the grid's 90 at 1 MW.
  expect([site.value('generator2_power'), site.value('generator3_power')]).toEqual([1, 1]);
  const run = async () => (await site.operations.runtime.get('d').trigger({ writer: 'operator' }, {})).result;
  const { hours, note } = (await run()).plan;
  expect(note).toBeUndefined();
  expect(hours).toHaveLength(24);
  for (const { load_mw, outputs_mw } of hours) {
    expect(load_mw).toBeGreaterThan(4);
    expect(outputs_mw).toEqual([expect.closeTo(load_mw - 2, 3), 1, 1]);
  }

  await site.set('switch6', false);
  expect((await run()).dispatch.map(({ name }) => name)).toEqual(['grid', 'gas']);
});
