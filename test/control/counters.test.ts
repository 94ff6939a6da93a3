import fc from 'fast-check';
import { expect, test } from 'vitest';
import { count } from '../../src/core/counter.ts';
import { startSite } from '../support/site.ts';

function run(readings, modulus) {
  let state = { source: '', raw: readings[0], offset: 0 };
  return readings.map((raw) => {
    const result = count(state, raw, modulus);
    state = result.state;
    return result.event ? [result.total, result.event] : result.total;
  });
}

test.for([
  ['a passing zero books nothing', [5000, 0, 5000.2], undefined, [5000, undefined, 5000.2]],
  ['nor do many', [5000, 0, 0, 0, 5000.2], undefined, [5000, undefined, 5000, 5000, 5000.2]],
  ['nor does one near the top of the range', [990, 0, 991], 1000, [990, undefined, 991]],
  ['a rollover at an odd width books the rise', [8388600, 12], 2 ** 23, [8388600, [8388620, 'rollover']]],
  ['also through zero', [999, 0, 3], 1000, [999, undefined, [1003, 'rollover']]],
  ['a reset is not taken for a rollover', [3000, 0, 4, 9], 2 ** 24, [3000, undefined, [3004, 'reset'], 3009]],
  ['also where it rests at zero', [3000, 0, 0, 4], undefined, [3000, undefined, 3000, [3004, 'reset']]],
  [
    'a device that forgot its last minutes books only what follows',
    [12.34, 12.345, 12.3, 12.31],
    undefined,
    [12.34, 12.345, undefined, [12.355, 'reset']],
  ],
  ['a spike leaves no lasting mark', [50, 999, 51, 52], 1000, [50, 999, undefined, 52]],
])('%s', ([, readings, modulus, totals]) => {
  expect(run(readings, modulus)).toEqual(totals);
});

test('through any rollovers and passing zeros, every total that is given is the true one', () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 900 }), fc.boolean()), { maxLength: 300, size: 'max' });
  const property = fc.property(steps, (rises) => {
    const truths = [1];
    const readings = [1];
    for (const [rise, glitch] of rises) {
      const truth = truths.at(-1) + rise;
      truths.push(...(glitch ? [truth] : []), truth);
      readings.push(...(glitch ? [0] : []), truth % 65_536);
    }
    const totals = run(readings, 65_536).map((total) => [total].flat()[0]);
    for (const [index, total] of totals.entries()) if (readings[index] !== 0) expect(total).toBe(truths[index]);
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

test('a total goes on across a reset and a restart, and starts anew when the point is redefined', async (context) => {
  const meter = (more) => ({ devices: { meter: { driver: 'fake', id: 'meter', counter: {}, ...more } } });
  const site = await startSite(context, {}, { values: { 'meter.energy': 3000 }, ...meter() });
  const shown = () => site.operations.points()[0];
  site.plant.values['meter.energy'] = 0;
  await site.restart();
  expect(shown()).toMatchObject({ value: null, quality: 'bad', reason: 'suspect' });
  site.plant.values['meter.energy'] = 4;
  await site.advance();
  await site.restart(meter({ every: '2s' }));
  expect(shown().value).toBe(3004);
  expect(site.logged).toContain('warn meter.energy: the counter was reset, and reads 4; its total goes on, at 3004');
  await site.reload(meter({ unit_id: 2 }));
  expect(shown().value).toBe(4);
});
