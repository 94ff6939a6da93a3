import { expect, test } from 'vitest';
import { startSite } from '../support/site.ts';

test("in the daemon the tools work from a point's history, and say when it has gone quiet", async (context) => {
  const values = { 'meter.power': 40, 'roof.air': 12 };
  const site = await startSite(context, {}, { values, weather: { sensors: { temperature: 'roof.air' } } });
  const call = (name, input) => site.operations.runtime.callTool(name, input, 'test', context.signal);
  const input = { point: 'meter.power', horizon_minutes: 30 };
  await expect(call('load_forecast', input)).rejects.toThrow('meter.power has no good reading');
  for (let step = 0; step < 13; step++) await site.advance('5m');

  const load = await call('load_forecast', input);
  expect(load.forecast.map(({ time, value }) => [time.slice(11, 16), value])).toEqual([
    ['11:00', 40],
    ['11:15', 40],
  ]);
  expect(load.warnings).toContain('the temperature is not used, as it has no values ahead');
  const { transformer } = await call('equipment_health', { transformer: { point: 'meter.power', rated_load: 40 } });
  expect(transformer).toMatchObject({ hot_spot_c: 110, history: { hours: 1 } });
  const pv = await call('generation_forecast', { ...input, pv: { capacity: 5, latitude: 40, longitude: 0 } });
  expect([pv.basis, pv.forecast[0].value > 2]).toEqual(['clear sky', true]);

  await site.advance('1h');
  const late = await call('load_forecast', input);
  expect([late.forecast.length, late.forecast[0].time.slice(11, 16)]).toEqual([2, '12:00']);
  expect(late.warnings[0]).toBe('meter.power has had no good reading for 45m');
});
