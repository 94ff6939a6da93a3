import { describe, expect, test } from 'vitest';
import { MINUTE } from '../../src/core/duration.ts';
import { capSchema, eventSchema, spanOf } from '../../src/demand/request.ts';
import { startSite } from '../support/site.ts';

const ZONES = ['office', 'store', 'lobby', 'server'];
const OPERATOR = { writer: 'operator', user: 'ada' };
const LIMIT = { min: 20, max: 30, fallback: 25, writers: ['agent:comfort'] };

/** Four cooled zones at ten on a Monday. Each draws 10 kW, less 2 kW for every kelvin that its setpoint gives way. */
async function start(context, { demand = {}, limit = {}, ...more } = {}) {
  const points = ZONES.flatMap((id) => [
    [`${id}.temperature`, 25],
    [`${id}.cooling`, 25],
  ]);
  const zone = (id) => ({ temperature: `${id}.temperature`, cooling: `${id}.cooling`, comfort_c: [20, 26] });
  const site = await startSite(
    context,
    { '*.cooling': { ...LIMIT, ...limit } },
    {
      values: { ...Object.fromEntries(points), 'meter.power': 40_000 },
      devices: Object.fromEntries(
        [...ZONES, 'meter'].map((id) => [id, { driver: 'fake', id, unit: id === 'meter' ? 'W' : 'degC' }]),
      ),
      zones: Object.fromEntries(ZONES.map((id) => [id, zone(id)])),
      agents: { comfort: { type: 'energy', every: '15m', config: { step_c: 0.1 } } },
      demand: { meter: 'meter.power', shed_first: ['store'], exempt: ['server'], ...demand },
      ...more,
    },
  );
  const { values } = site.plant;
  const setpoints = () => ZONES.map((id) => site.plant.values[`${id}.cooling`]);
  const usual = setpoints();
  const shifts = () => setpoints().map((value, index) => Math.round((value - usual[index]) * 2) / 2 + 0);
  const kw = () => 40 - 2 * setpoints().reduce((sum, value, index) => sum + value - usual[index], 0);
  return Object.assign(site, {
    shifts,
    kw,
    async place(wish, caller = OPERATOR) {
      const placed = await site.operations.demand.place((wish.kw ? capSchema : eventSchema).parse(wish), caller);
      await site.advance('0s');
      return placed;
    },
    /** What `look` sees after each of some quarter hours. */
    async quarters(count, look = shifts) {
      const seen = [];
      for (let index = 0; index < count; index++) {
        for (const id of ZONES) values[`${id}.temperature`] = values[`${id}.cooling`];
        site.plant.values['meter.power'] = kw() * 1000;
        await site.advance('15m');
        seen.push(look());
      }
      return seen;
    },
    problems: () => site.operations.health().problems?.join() ?? '',
  });
}

test('a cap sheds in ranked order, no deeper than it must, and spares an exempt zone', async (context) => {
  const site = await start(context);
  await site.place({ kw: 36, for: '3h' });
  const powers = await site.quarters(11, site.kw);
  expect(Math.max(...powers)).toBeLessThanOrEqual(36);
  const [office, store, lobby, server] = site.shifts();
  expect([store, lobby, server]).toEqual([2, 0, 0]);
  expect(office).toBeLessThan(1.5);
  expect(site.problems()).toBe('');
});

test('an event is prepared for, shed, and returned from zone by zone, across a crash', async (context) => {
  const site = await start(context, { demand: { precondition: '2h', precondition_k: 1 } });
  await site.place({ from: '13:00', to: '14:00', reason: 'utility call' });
  const before = await site.quarters(10);
  expect([before[2], before[9]]).toEqual([
    [0, 0, 0, 0],
    [-1, -1, -1, 0],
  ]);
  expect((await site.quarters(2)).at(-1)).toEqual([2, 2, 2, 0]);
  await site.crash();
  expect((await site.quarters(3)).at(-1)).toEqual([2, 2, 2, 0]);

  const after = await site.quarters(12);
  const returned = [2, 0, 1].map((zone) => after.findIndex((shifts) => shifts[zone] === 0));
  expect(returned[0]).toBeLessThan(returned[1]);
  expect(returned[1]).toBeLessThan(returned[2]);
  expect(Math.min(...after.flat())).toBe(0);
  const [record] = (await site.audit()).filter(({ cause }) => cause === 'demand');
  expect(record).toMatchObject({ ...OPERATOR, reason: expect.stringMatching(/^event .*: utility call$/) });
});

test('a cap that cannot be met says so, and the limits still hold', async (context) => {
  const site = await start(context, { limit: { max: 26.5 } });
  await site.place({ kw: 10, for: '1h' });
  await site.quarters(3);
  expect(site.problems()).toContain('the cap of 10 kW cannot be met');
  expect(Math.max(...site.plant.writes.map(([, value]) => value))).toBe(26.5);
  await site.quarters(2);
  expect(await site.operations.demand.list(60 * MINUTE)).toMatchObject([{ state: 'ended', minutes_over: 60 }]);
  expect(site.problems()).toBe('');
});

test('a silent meter moves nothing, and that is reported', async (context) => {
  const site = await start(context);
  await site.place({ kw: 36, for: '3h' });
  const [held] = (await site.quarters(2)).slice(-1);
  site.plant.silent.add('meter.power');
  expect(await site.quarters(2)).toEqual([held, held]);
  expect(site.problems()).toContain('meter.power has no fresh reading');
  expect((await site.place({ kw: 30, for: '1h' })).warnings).toEqual([expect.stringContaining('no fresh reading')]);
});

test('SCADA cancels only its own requests, and a cancelled one stays so after a restart', async (context) => {
  const site = await start(context);
  const { id } = await site.place({ for: '4h' });
  await expect(site.operations.demand.cancel(id, { writer: 'scada' })).rejects.toThrow('that you may cancel');
  await site.place({ from: '18:00', for: '1h' }, { writer: 'scada' });
  expect(await site.operations.demand.cancel(undefined, OPERATOR)).toHaveLength(2);
  await site.restart();
  expect((await site.quarters(9)).at(-1)).toEqual([0, 0, 0, 0]);
});

test('what could do nothing is refused, and shadow mode is warned of', async (context) => {
  const site = await start(context, { mode: 'shadow', demand: { meter: undefined } });
  await expect(site.place({ kw: 5, for: '1h' })).rejects.toThrow('a cap needs a meter');
  await expect(site.place({ for: '7h' })).rejects.toThrow('an event may last 6h');
  expect((await site.place({ for: '1h' })).warnings).toEqual([expect.stringContaining('shadow mode')]);
  expect(site.plant.writes).toEqual([]);
  await expect(site.reload({ demand: { exempt: ['sever'] } })).rejects.toThrow('"server"');
  await expect(site.reload({ demand: { meter: 'lobby.cooling' } })).rejects.toThrow('expected a power');
  await site.reload({ demand: { exempt: ZONES } });
  await expect(site.place({ for: '1h' })).rejects.toThrow('no energy agent');
});

test('the tool offers an assumed flexibility at first, and after an event the one that it measured', async (context) => {
  const site = await start(context, { demand: { precondition: '0s' } });
  const ask = () => site.operations.runtime.callTool('demand_response', {}, 'operator', context.signal);
  expect(await ask()).toMatchObject({
    flexibility: { basis: 'assumed', kw: 4, discomfort_kh_per_hour: 6 },
    delivered: null,
  });
  for (let day = 0; day < 7; day++) {
    await site.quarters(5);
    await site.advance('22h45m');
  }
  await site.place({ for: '1h' });
  expect((await ask()).flexibility.kw).toBe(0);
  await site.quarters(16);
  const { flexibility, delivered } = await ask();
  // The first of its four readings is from before anything was shed.
  expect(delivered).toMatchObject({ baseline_kw: 40, reduction_kw: expect.closeTo(9, 0) });
  expect(flexibility).toMatchObject({ basis: 'past_events', kw: expect.closeTo(9, 0), duration_minutes: 60 });
});

describe('at 23:00 in Berlin, on the eve of summer time', () => {
  const span = (wish) =>
    Object.values(spanOf(eventSchema.parse(wish), Date.parse('2027-03-27T22:00Z'), 'Europe/Berlin')).map((at) =>
      new Date(at).toISOString().slice(8, 16),
    );

  test.for([
    [{ from: '9:00', for: '1h' }, ['28T07:00', '28T08:00']],
    [{ from: '22:30', to: '04:00' }, ['27T22:00', '28T02:00']],
    [{ to: '01:00' }, ['27T22:00', '28T00:00']],
    [{ from: '2027-03-29 14:00', to: '16:00' }, ['29T12:00', '29T14:00']],
    [{ from: '2027-03-29T14:00Z', for: '30m' }, ['29T14:00', '29T14:30']],
  ])('%j is %j in UTC', ([wish, expected]) => {
    expect(span(wish)).toEqual(expected);
  });

  test.for([
    [{}, 'must end'],
    [{ from: '14', for: '1h' }, 'expected a time'],
    [{ from: '2027-03-01T14:00', for: '1h' }, 'it ended'],
    [{ from: '2028-03-29T14:00', for: '1h' }, 'within 31d'],
    [{ from: '2027-03-29T14:00', to: '2027-03-29T13:00' }, 'after "from"'],
  ])('%j is refused', ([wish, cause]) => {
    expect(() => span(wish)).toThrow(cause);
  });
});
