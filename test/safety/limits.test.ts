import { expect, test } from 'vitest';
import { rules, startSite, VALUES } from '../support/site.ts';

const [POINT, FAN] = ['lobby.setpoint', 'lobby.fan'];
const limit = (more) => ({ [POINT]: { min: 16, max: 26, fallback: 21, writers: ['operator', 'scada'], ...more } });
const schedules = { office: { weekly: { 'mon-fri': ['08:00-18:00'] } } };

test('only a listed value is allowed', async (context) => {
  const site = await startSite(context, { [POINT]: { values: [0, 20, 50], fallback: 20 } });
  expect((await site.set(POINT, 25)).findings).toMatchObject([
    { rule: 'values', message: '25 is not among the allowed values: 0, 20, 50' },
  ]);
  expect((await site.set(POINT, 50)).outcome).toBe('confirmed');
});

test('limits follow a schedule, and a lease that it puts out of range ends', async (context) => {
  const when = [
    { schedule: 'office', min: 19 },
    { schedule: 'office', is: false, max: 22 },
  ];
  const site = await startSite(context, limit({ when }), { schedules });
  expect((await site.set(POINT, 17)).findings[0].message).toBe(
    '17 is under the minimum of 19 while the schedule office is open',
  );
  await site.set(POINT, 24, { for: '1d' });
  await site.advance('8h');
  expect(rules(await site.set(POINT, 24))).toEqual(['max']);
  await site.set(POINT, 17);
  expect(site.plant.writesTo(POINT)).toEqual([24, 21, 17]);
});

test('a case whose point is unknown narrows a request, and ends no lease', async (context) => {
  const site = await startSite(context, limit({ when: [{ point: FAN, is: 'on', max: 22 }] }));
  await site.set(POINT, 24);
  site.plant.silent.add(FAN);
  await site.advance();
  expect((await site.set(POINT, 25)).findings[0].message).toContain('for all that is known');
  expect(site.plant.writesTo(POINT)).toEqual([24]);
});

test('minimum on and off times hold every writer and the fallback, across a crash', async (context) => {
  const site = await startSite(context, {
    [FAN]: { min_on: '10m', min_off: '5m', fallback: false, exempt: ['operator'] },
  });
  await site.set(FAN, true, { for: '1m' });
  expect(rules(await site.set(FAN, false))).toEqual(['min_on']);
  await site.advance('2m');
  await site.crash();
  await site.advance('7m59s');
  expect(site.plant.writesTo(FAN)).toEqual([true]);
  await site.advance('1s');
  await site.advance('4m59s');
  expect(rules(await site.set(FAN, true))).toEqual(['min_off']);
  await site.advance('1s');
  await site.set(FAN, true);
  expect(site.plant.writesTo(FAN)).toEqual([true, false, true]);
});

test('a switching at the device starts its minimum time too', async (context) => {
  const site = await startSite(context, { [FAN]: { kind: 'switch', min_on: '10m' } });
  site.plant.values[FAN] = true;
  await site.advance();
  expect(rules(await site.set(FAN, false))).toEqual(['min_on']);
});

test('an exempt writer is spared step, interval, budget and requires, and never range', async (context) => {
  const strict = {
    max_step: 1,
    min_interval: '1h',
    max_writes_per_day: 1,
    requires: ['lobby.temperature'],
    exempt: ['operator'],
  };
  const site = await startSite(context, limit(strict));
  site.plant.silent.add('lobby.temperature');
  await site.advance();
  for (const value of [26, 16, 27]) await site.set(POINT, value);
  expect(site.plant.writesTo(POINT)).toEqual([26, 16]);
});

test('a fallback with a ramp goes in steps, and a stop takes the rest at once', async (context) => {
  const site = await startSite(
    context,
    limit({ max_step: 2, fallback: 16, fallback_ramp: '5m', exempt: ['operator'] }),
  );
  await site.set(POINT, 26, { for: '1m' });
  for (const time of ['1m', '4m', '1m']) await site.advance(time);
  expect(site.operations.health()).toEqual({ status: 'ok' });
  await site.daemon.stop();
  expect(site.plant.writesTo(POINT)).toEqual([26, 24, 22, 16]);
});

test('a ramp takes the largest step that the register allows, and never aims out of range', async (context) => {
  const site = await startSite(context, limit({ max_step: 1.98, clamp: true }));
  expect(await site.set(POINT, 26, { ramp: true })).toMatchObject({ verdict: 'clamped', writes: [{ applied: 21.9 }] });
  expect(rules(await site.set(POINT, 27, { ramp: true }))).toEqual(['max']);
});

test('one limit in shadow mode writes nothing, and no live write counts on it', async (context) => {
  const limits = { ...limit(), 'lobby.cooling': { min: 20, max: 30, fallback: 26, mode: 'shadow' } };
  const interlocks = { band: { type: 'gap', low: POINT, high: 'lobby.cooling', min: 2 } };
  const site = await startSite(context, limits, { interlocks });
  expect(await site.set('lobby.cooling', 30)).toMatchObject({ mode: 'shadow', outcome: 'not_sent' });
  expect(rules(await site.set(POINT, 25))).toEqual(['gap']);
  expect(rules(await site.ask({ [POINT]: 25, 'lobby.cooling': 29 }))).toEqual(['mode']);
  await site.set(POINT, 24);
  await site.crash();
  expect(site.plant.writes).toEqual([
    [POINT, 24],
    [POINT, 21],
  ]);
});

test('a cap on a sum refuses more, orders a swap, and always lets load be shed', async (context) => {
  const values = { 'ev.a': 10, 'ev.b': 0, 'house.load': 20 };
  const interlocks = { supply: { type: 'sum', points: Object.keys(values), max: 40 } };
  const site = await startSite(context, { 'ev.*': { min: 0, max: 32, fallback: 0 } }, { values, interlocks });
  expect((await site.set('ev.b', 11)).findings[0].message).toBe(
    'ev.a + ev.b + house.load must stay at most 40, and the sum would be 41',
  );
  await site.ask({ 'ev.b': 20, 'ev.a': 0 });
  site.plant.values['house.load'] = 45;
  await site.advance();
  await site.set('ev.b', 6);
  site.plant.silent.add('house');
  await site.advance();
  expect(rules(await site.set('ev.b', 5))).toEqual(['sum']);
  expect(site.plant.writes).toEqual([
    ['ev.a', 0],
    ['ev.b', 20],
    ['ev.b', 6],
  ]);
});

test('a disconnector does not move under a closed breaker, nor a breaker close onto an earth or an unknown state', async (context) => {
  const values = { 'bay.breaker': true, 'bay.disconnector': true, 'earth.closed': false };
  const interlocks = {
    load: { type: 'forbid', point: 'bay.disconnector', while: { point: 'bay.breaker', is: true } },
    earth: { type: 'forbid', point: 'bay.breaker', to: 'on', while: { point: 'earth.closed', is: true } },
  };
  const site = await startSite(context, { 'bay.*': { kind: 'switch' } }, { values, interlocks });
  expect(rules(await site.set('bay.disconnector', false))).toEqual(['forbid']);
  site.plant.values['earth.closed'] = true;
  await site.advance();
  await site.ask({ 'bay.disconnector': false, 'bay.breaker': false });
  expect(rules(await site.set('bay.breaker', true))).toEqual(['forbid']);
  site.plant.values['earth.closed'] = false;
  site.plant.silent.add('earth');
  await site.advance();
  expect((await site.set('bay.breaker', true)).findings[0].message).toContain('no fresh reading');
  expect(site.plant.writes).toEqual([
    ['bay.breaker', false],
    ['bay.disconnector', false],
  ]);
});

test.for([
  [
    { when: [{ schedule: 'office', max: 20 }] },
    {},
    'fallback: 21 is over the maximum of 20 while the schedule office is open',
  ],
  [{ when: [{ schedule: 'office', max: 30 }] }, {}, 'may only narrow'],
  [{ when: [{ point: FAN, above: 1, max: 22 }] }, {}, 'lobby.fan is not a number'],
  [{ when: [{ point: FAN, max: 22 }] }, {}, 'exactly one of'],
  [{ values: [20, 22] }, {}, 'fallback: 21 is not among the allowed values'],
  [{ values: [21, 30] }, {}, 'values[1]: 30 is over the maximum'],
  [{ max_step: 0.04 }, {}, 'smaller than the least change'],
  [{ max_step: 0.06 }, {}, 'smaller than the least change'],
  [{ values: [17, 21, 25], max_step: 2 }, {}, 'smaller than every step'],
  [{ fallback: 'restor' }, {}, '"restor" is not a finite number, nor "restore" or "hold"'],
  [{ kind: 'switch', fallback: undefined, max_hold: '5m' }, {}, 'nothing would switch it back'],
  [{ fallback_ramp: '1m' }, {}, 'needs a "max_step"'],
  [{ exempt: ['agent:x'] }, {}, 'not among its "writers"'],
  [{}, { interlocks: { a: { type: 'sum', points: [POINT, POINT], max: 99 } } }, 'named twice'],
  [{}, { interlocks: { a: { type: 'cap' } } }, 'gap, sum or forbid'],
  [
    {},
    { protections: { frost: { point: 'lobby.temperature', below: 8, write: { [POINT]: 30 } } } },
    '30 is over the maximum',
  ],
  [{}, { protections: { frost: { point: 'lobby.temperature', below: 8, write: { [FAN]: true } } } }, 'only a setpoint'],
  [{}, { alarms: { quiet: { stale: 'loby.*' } } }, 'unknown point'],
])('the limit %j with %j is refused: %s', async ([change, more, message], context) => {
  await expect(startSite(context, limit(change), { schedules, values: VALUES, ...more })).rejects.toThrow(message);
});

test.for([
  [{ min: 10, max: 17, fallback: 17 }, 'no values in range can meet it'],
  [{ min: 10, max: 30, fallback: 22 }, 'the fallbacks break it'],
])('a gap that the limit %j contradicts is refused', async ([cooling, message], context) => {
  const interlocks = { band: { type: 'gap', low: POINT, high: 'lobby.cooling', min: 2 } };
  await expect(startSite(context, { ...limit(), 'lobby.cooling': cooling }, { interlocks })).rejects.toThrow(message);
});

test.for(['2026-03-29T00:30Z', '2026-10-25T00:30Z'])(
  'a lease taken at %s lasts its time through daylight saving',
  async (time, context) => {
    const site = await startSite(context, limit(), {
      start: Date.parse(time),
      site: { id: 'a', timezone: 'Europe/Berlin' },
    });
    await site.set(POINT, 24, { for: '2h' });
    await site.advance('1h59m');
    expect(site.plant.writesTo(POINT)).toEqual([24]);
    await site.advance('1m');
    expect(site.plant.writesTo(POINT)).toEqual([24, 21]);
  },
);

test('an interlock does not add up points in different units', async (context) => {
  const values = { 'charger.power': 0, 'house.power': 0 };
  const devices = {
    charger: { driver: 'fake', id: 'charger', unit: 'W' },
    house: { driver: 'fake', id: 'house', unit: 'kW' },
  };
  const interlocks = { supply: { type: 'sum', points: Object.keys(values), max: 11_000 } };
  await expect(startSite(context, {}, { values, devices, interlocks })).rejects.toThrow(
    'house.power is in kW and charger.power in W',
  );
});
