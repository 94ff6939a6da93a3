import { expect, test } from 'vitest';
import { duvalZone } from '../../src/grid/equipment/gases.ts';
import { ageingFactor } from '../../src/grid/equipment/thermal.ts';
import { callTool, fileAt, fileOf } from '../support/call-tool.ts';
import { needData } from '../support/needs.ts';

const health = (input, series) => callTool('equipment_health', input, { series });
const hourly = (loads) =>
  fileOf(loads.map((load, hour) => `${new Date(Date.UTC(2027, 0, 1, hour)).toISOString()},${load}`).join('\n'));

test('the ageing factors and the steady hot spot of C57.91', async () => {
  expect([100, 110, 120, 140].map((celsius) => ageingFactor(celsius).toFixed(4)).join()).toBe(
    '0.3499,1.0000,2.7089,17.1995',
  );
  const { status, transformer } = await health({ transformer: { load_pu: 1.2 } });
  expect(transformer.hot_spot_c).toBeCloseTo(134.08, 2);
  expect(transformer.ageing_factor).toBeCloseTo(10.144, 3);
  expect(status).toBe('watch');
  expect((await health({ transformer: { load_pu: 1 } })).status).toBe('normal');
  expect((await health({ transformer: { load_pu: 1.3 } })).status).toBe('alarm');
});

test('an hour at rated load, in either direction, ages it by an hour, and a gap by nothing', async () => {
  const { history } = (await health({ transformer: { rated_load: 20 } }, hourly([20, -20, '', '', 20]))).transformer;
  expect(history).toMatchObject({ hours: 3, missing_hours: 2, aged_hours: 3 });
  expect(history.life_used_percent).toBeCloseTo(300 / 180_000, 8);
});

test('the oil follows a step in load with its time constant', async () => {
  const { transformer } = await health({ transformer: { rated_load: 1 } }, hourly([0, 1, 1, 1]));
  const idle = 55 / 6 ** 0.8;
  expect(transformer.top_oil_c).toBeCloseTo(30 + 55 - (55 - idle) / Math.E, 3);
  expect(transformer.hot_spot_c).toBeCloseTo(transformer.top_oil_c + 25, 3);
});

test("two years of ETTh1's load", async (context) => {
  const file = fileAt(needData(context, 'load/ett/ETTh1.csv'), 'HUFL');
  const { history } = (await health({ transformer: { rated_load: 20 } }, file)).transformer;
  expect(history).toMatchObject({ hours: 17_420, missing_hours: 0 });
  // From an Euler integration in steps of ten seconds.
  expect(history.aged_hours / 330.2).toBeCloseTo(1, 2);
  expect(history.peak.hot_spot_c).toBeCloseTo(119.05, 1);
});

test.for([
  [98, 1, 1, 'PD'],
  [64, 23, 13, 'D1'],
  [47, 40, 13, 'D2'],
  [11, 60, 29, 'D2'],
  [76, 20, 4, 'T1'],
  [46, 50, 4, 'T2'],
  [35, 50, 15, 'T3'],
  [0, 100, 0, 'T3'],
  [80, 12, 8, 'DT'],
  [31, 41, 28, 'DT'],
  [0, 0, 0, undefined],
])('%d CH4, %d C2H4 and %d C2H2 lie in %s', ([ch4, c2h4, c2h2, zone]) => {
  expect(duvalZone({ ch4, c2h4, c2h2 })).toBe(zone);
});

test('the triangle is asked only where a level is high', async () => {
  expect(await health({ gases_ppm: { ch4: 1, c2h4: 1, c2h2: 1 } })).toMatchObject({
    status: 'normal',
    gases: { condition: 1, duval_zone: null },
  });
  expect((await health({ gases_ppm: { ch4: 1, c2h4: 1, c2h2: 1, co: 400 } })).gases.duval_zone).toBeNull();
  const arcing = await health({ gases_ppm: { ch4: 100, c2h4: 100, c2h2: 100 } });
  expect(arcing).toMatchObject({ status: 'alarm', gases: { condition: 4, duval_zone: 'D2' } });
  expect(arcing.findings[0].evidence).toContain('C2H2 is 100 ppm, over 1');
});

test("a breaker's contacts wear as the square of the current", async () => {
  const rated = { rated_operations: 10_000, rated_breaking_ka: 20, rated_interruptions: 2 };
  expect(await health({ breaker: { ...rated, operations: 500, interruptions_ka: [20, 10, 10, 10] } })).toMatchObject({
    status: 'watch',
    breaker: { mechanism_used_percent: 5, contacts_used_percent: 87.5 },
  });
});

test('an interruption above the rating is an alarm, however small the wear', async () => {
  const breaker = { rated_breaking_ka: 25, rated_interruptions: 20, interruptions_ka: [5, 30] };
  expect((await health({ breaker })).findings).toEqual([
    { status: 'alarm', evidence: 'it has interrupted 30 kA, over its rated 25 kA' },
  ]);
});

test.for([
  [{}, undefined, 'give "transformer"'],
  [{ transformer: {} }, hourly([1, 2]), '"rated_load" is needed'],
  [{ transformer: { rated_load: 2 } }, hourly([1500, 1800]), 'same unit'],
  [{ breaker: { interruptions_ka: [5] } }, undefined, 'needs "rated_breaking_ka"'],
])('what cannot be judged is refused, and never called normal: %#', async ([input, series, message]) => {
  await expect(health(input, series)).rejects.toThrow(message);
});
