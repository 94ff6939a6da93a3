import { expect, test } from 'vitest';
import { diagramOf } from '../../src/dashboard/diagram.ts';
import { newestDecisions } from '../../src/dashboard/newest-decisions.ts';
import { columnsOf } from '../../src/dashboard/page/chart-columns.ts';
import { layOut } from '../../src/dashboard/page/one-line-layout.ts';
import { tally } from '../../src/dashboard/tally.ts';
import { span, zoneHistory } from '../../src/dashboard/traces.ts';
import { startFeeder } from '../support/feeder.ts';
import { startSite } from '../support/site.ts';

const LIMITS = { 'lobby.setpoint': { min: 16, max: 26, fallback: 18, writers: ['operator', 'agent:comfort'] } };
const ZONES = { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint', occupied: 'brief' } };
const schedules = { brief: { weekly: { mon: ['09:55-09:57'] } } };

test('a line breaks at bad readings and at a silence, but not between two polls', async (context) => {
  const site = await startSite(context, {}, { zones: ZONES, schedules });
  await site.advance('3s');
  await site.advance('3s');
  site.plant.silent.add('lobby.temperature');
  await site.advance('2s');
  site.plant.silent.clear();
  await site.advance('2s');
  await site.advance('1m');

  const { traces, band } = await zoneHistory(site.operations, { id: 'lobby', span: span.parse('10m') });
  expect(traces[0]).toMatchObject({ values: [19, 19, 19, null, 19, null, 19], good: 5, not_good: 1, gaps: 1 });
  const [times, air] = columnsOf({ lines: traces, band });
  const at = (time) => air[times.indexOf(Date.parse(`2027-01-04T${time}Z`))];
  expect([at('10:00:04'), at('10:00:40')]).toEqual([undefined, null]);
  const banded = band.times.filter((_, index) => band.low[index] !== null).map((time) => new Date(time).toISOString());
  expect([banded[0], banded.at(-1)]).toEqual(['2027-01-04T09:55:00.000Z', '2027-01-04T09:57:00.000Z']);
});

test('decisions come newest first, in pages that leave none out, and are all counted', async (context) => {
  const agents = { comfort: { type: 'energy', every: '15m' } };
  const site = await startSite(context, LIMITS, { zones: ZONES, schedules, agents });
  for (let run = 0; run < 29; run++) await site.advance('15m');
  await site.set('lobby.setpoint', 35);
  await site.operations.runtime.get('comfort').hold('stopped', 'the test');
  await site.advance('3d');

  const first = await newestDecisions(site.operations, { id: 'comfort' });
  const second = await newestDecisions(site.operations, { id: 'comfort', before: first.decisions.at(-1).time });
  const { items } = await site.operations.decisions('comfort', { since: 1e9 });
  expect([first.has_older, second.has_older, items.length]).toEqual([true, false, 30]);
  expect([...first.decisions, ...second.decisions]).toEqual(items.toReversed());
  expect(await tally(site.operations, { span: span.parse('7d') })).toMatchObject({
    is_complete: true,
    refusals: 1,
    fallbacks: 1,
    rules: { max: { refusals: 1, clamps: 0 } },
    agents: [{ id: 'comfort', decisions: 30, without_model: 0 }],
  });
});

test("the diagram follows a fault, keeps its layout, and a decision holds its run's tool calls", async (context) => {
  const feeder = await startFeeder(context);
  await feeder.advance(2);
  const before = diagramOf(feeder.operations, { id: 'town' });
  expect(before.buses.filter(({ supply }) => supply === 'fed')).toHaveLength(8);
  await feeder.set('fault', 2);
  await feeder.advance(30);

  const after = diagramOf(feeder.operations, { id: 'town' });
  expect(after.buses.filter(({ supply }) => supply !== 'fed')).toMatchObject([
    { id: 3, supply: 'unfed', is_faulted: true },
  ]);
  expect(after.branches.slice(0, 3).map(({ closed }) => closed)).toEqual([true, false, false]);
  expect(layOut(after)).toEqual(layOut(before));
  expect(new Set(layOut(after).spots.map(({ x, y }) => `${x} ${y}`)).size).toBe(8);
  const { decisions } = await newestDecisions(feeder.operations, { id: 'dispatcher' });
  expect(decisions.at(-1).tool_calls).toMatchObject([
    { tool: 'load_forecast', input: expect.stringContaining('sim.load') },
  ]);
});

test('a switch with no good reading is unknown, and so is the supply behind it', async (context) => {
  const site = await startSite(
    context,
    {},
    {
      values: { 'rtu.s7': true, 'rtu.earth7': true },
      networks: {
        town: {
          case: `${import.meta.dirname}/../../config/networks/town.m`,
          switches: { s7: { branch: 7, state: 'rtu.s7', earth_switch: 'rtu.earth7' } },
        },
      },
    },
  );
  site.plant.silent.add('rtu');
  await site.advance();
  const { buses, branches } = diagramOf(site.operations, { id: 'town' });
  expect(branches[6]).toMatchObject({ closed: null, switch: { earthed: null } });
  expect(buses.filter(({ supply }) => supply !== 'fed')).toMatchObject([{ id: 8, supply: 'unknown' }]);
});
