import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/core/duration.ts';
import { telemetryOf } from '../../src/core/telemetry.ts';
import { decode, encode } from '../../src/store/codec.ts';
import { compactor } from '../../src/store/compaction.ts';
import { isDamage } from '../../src/store/faults.ts';
import { messagesIn, RowWriter } from '../../src/store/rows.ts';
import { openFile, START } from './file.ts';

const SEEDED = { seed: 20270104, numRuns: 80 };
const QUARTER = 15 * MINUTE;
const iso = (at) => new Date(at).toISOString();

const decimal = fc.integer({ min: -99_999, max: 99_999 }).map((integer) => integer / 100);
const number = fc
  .oneof(
    decimal,
    decimal.map((x) => 100 * Math.round(x)),
    decimal.map(Math.fround),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  )
  .map((x) => x + 0);
const value = fc.oneof(number, fc.boolean(), fc.string({ unit: 'binary' }));
const cellOf = (good) =>
  fc.oneof(
    { arbitrary: good, weight: 5 },
    fc.constant(undefined),
    fc.constantFrom('timeout', 'invalid').map((bad) => ({ bad })),
    good.map((stale) => ({ stale })),
  );

const scriptOf = (good) =>
  fc.array(
    fc.oneof(
      {
        weight: 4,
        arbitrary: fc.record({
          device: fc.constantFrom('a', 'b'),
          minutes: fc.integer({ min: 0, max: 90 }),
          cells: fc.record({ x: cellOf(good), constructor: cellOf(good) }),
        }),
      },
      { weight: 2, arbitrary: fc.constant('flush') },
      fc.constant('interrupt'),
      { weight: 2, arbitrary: fc.integer({ min: 1, max: 12 }) },
    ),
    { maxLength: 80, size: 'max' },
  );

/** Plays readings, flushes, some steps of compaction and its interruption, and gives what each point was given. */
function play(file, script) {
  const given = { 'a.x': [], 'a.constructor': [], 'b.x': [], 'b.constructor': [] };
  let round;
  for (const action of script) {
    if (action === 'flush') file.flush();
    else if (action === 'interrupt') round = undefined;
    else if (typeof action === 'number') {
      round ??= compactor(file.db).round();
      for (let step = 0; step < action && round; step++) if (round.next().done) round = undefined;
    } else {
      const at = START + action.minutes * MINUTE;
      const reading = { at: { wall: at, mono: at - START }, values: {}, bad: {}, stale: {} };
      for (const [name, cell] of Object.entries(action.cells).filter(([, cell]) => cell !== undefined)) {
        if (typeof cell !== 'object') reading.values[name] = cell;
        else if ('bad' in cell) reading.bad[name] = cell.bad;
        else reading.stale[name] = cell.stale;
        given[`${action.device}.${name}`].push({ at, cell });
      }
      file.intake.add(action.device, reading);
    }
  }
  file.flush();
  return Object.entries(given).map(([point, samples]) => [point, samples.sort((a, b) => a.at - b.at)]);
}

test('a chunk gives back exactly what it was given', () => {
  fc.assert(
    fc.property(
      fc.array(cellOf(value), { size: 'medium' }),
      (column) => void expect(decode(encode(column))).toEqual(column),
    ),
    { ...SEEDED, numRuns: 500 },
  );
});

test('a meter that gives five digits, whatever the size of its value, takes under 2.7 bytes for one', () => {
  const column = Array.from({ length: 3600 }, (_, index) => {
    const size = Math.floor(index / 50) % 2 === 0 ? 5 : 5000;
    return Number((size * (1 + Math.sin(index ** 2) / 2)).toPrecision(5));
  });
  expect(decode(encode(column))).toEqual(column);
  expect(encode(column).length).toBeLessThan(2.7 * column.length);
});

test('times that come steadily take under a byte each', () => {
  const jitter = fc.sample(fc.noBias(fc.nat(49)), { ...SEEDED, numRuns: 3600 });
  const times = jitter.map((late, second) => START + second * SECOND + late);
  expect(decode(encode(times))).toEqual(times);
  expect(encode(times).length).toBeLessThan(0.9 * times.length);
});

test('any readings come back exactly, after any interleaving of flushes and compaction', () => {
  const sampleOf = ({ at, cell }) => ({
    time: iso(at),
    ...(typeof cell === 'object'
      ? { value: null, quality: 'bad' in cell ? 'bad' : 'stale', reason: cell.bad }
      : { value: cell, quality: 'good' }),
  });
  fc.assert(
    fc.property(scriptOf(value), (script) => {
      const file = openFile();
      const given = play(file, script);
      for (const [point, samples] of given) expect(file.history(point)).toEqual(samples.map(sampleOf));
      file.compact();
      for (const [point, samples] of given) expect(file.history(point)).toEqual(samples.map(sampleOf));
      expect(file.count('batches')).toBe(0);
      file.db.close();
    }),
    SEEDED,
  );
});

test('roll-ups and aggregates equal the figures of the raw samples', () => {
  const figures = (samples, everyMs) =>
    [...Map.groupBy(samples, ({ at }) => at - (at % everyMs))].map(([start, all]) => {
      const good = all.filter(({ cell }) => typeof cell !== 'object').map(({ cell }) => Number(cell));
      const mean = expect.closeTo(good.reduce((a, b) => a + b, 0) / good.length, 8);
      const some =
        good.length > 0
          ? { min: Math.min(...good), mean, max: Math.max(...good) }
          : { min: null, mean: null, max: null };
      return { time: iso(start), ...some, count: good.length, not_good: all.length - good.length };
    });
  fc.assert(
    fc.property(scriptOf(fc.oneof(decimal, fc.boolean())), (script) => {
      const file = openFile();
      const given = play(file, script);
      for (const [point, samples] of given) {
        for (const everyMs of [5 * MINUTE, QUARTER, HOUR])
          expect(file.aggregates(point, everyMs)).toEqual(figures(samples, everyMs));
      }
      file.compact();
      const rows = file.db.prepare(
        'SELECT start, min, mean, max, good AS count, not_good FROM rollups WHERE point = ? ORDER BY start',
      );
      for (const [point, samples] of given) {
        expect(rows.all(point).map(({ start, ...row }) => ({ time: iso(start), ...row }))).toEqual(
          figures(samples, QUARTER),
        );
      }
      file.db.close();
    }),
    SEEDED,
  );
});

test('pages leave nothing out and repeat nothing, where rows share a time and compaction comes between them', () => {
  const file = openFile();
  const values = Array.from({ length: 450 }, (_, index) => index);
  for (const x of values) file.poll(1, x % 7 === 0 ? 1 : 0, () => ({ x }));
  const first = file.tables.readHistory('a.x', { from: 0 });
  file.compact();
  const rest = file.tables.readHistory('a.x', { from: 0, after: first.next });
  expect([...first.items, ...rest.items].map(({ value }) => value)).toEqual(values);
});

test('text is counted, and has no figures', () => {
  const file = openFile();
  file.poll(3, SECOND, () => ({ x: '12' }));
  expect(file.aggregates('a.x', HOUR)).toEqual([
    { time: iso(START), min: null, mean: null, max: null, count: 3, not_good: 0 },
  ]);
});

test.for([
  ['Europe/Berlin', '2026-03-29T00:00+01:00', 92],
  ['Europe/Berlin', '2026-10-25T00:00+02:00', 100],
  ['America/Santiago', '2026-09-06T01:00-03:00', 92],
  ['Asia/Kathmandu', '2026-06-01T00:00+05:45', 96],
])('in %s the day that starts at %s has %i quarter-hours', ([zone, start, quarters]) => {
  const midnight = Date.parse(start);
  const file = openFile(':memory:', midnight - DAY);
  file.poll(3 * 96, QUARTER, () => ({ x: 1 }));
  file.compact();
  const [day, next] = file.aggregates('a.x', DAY, zone, midnight + HOUR);
  expect(day).toMatchObject({ time: iso(midnight), count: quarters });
  expect(file.aggregates('a.x', QUARTER, zone, midnight).filter(({ time }) => time < next.time)).toHaveLength(quarters);
});

test('weeks start on Monday', () => {
  const file = openFile();
  file.poll(10, DAY, () => ({ x: 1 }));
  expect(file.aggregates('a.x', 7 * DAY)).toMatchObject([
    { time: '2027-01-04T00:00:00.000Z', count: 7 },
    { time: '2027-01-11T00:00:00.000Z', count: 3 },
  ]);
});

test('samples taken before the clock was synchronised are flagged, and stay so once compacted', () => {
  const file = openFile();
  file.poll(1, SECOND, () => ({ x: 1 }));
  const underWay = file.clock.now();
  file.clock.step(3 * HOUR);
  file.intake.add('a', { at: underWay, values: { x: 2 } });
  file.poll(1, SECOND, () => ({ x: 3 }));
  const flags = () => file.history('a.x').map((sample) => sample.clock_step_ms);
  expect(flags()).toEqual([3 * HOUR, 3 * HOUR, undefined]);
  file.compact();
  expect(flags()).toEqual([3 * HOUR, 3 * HOUR, undefined]);
});

test('a batch that was changed on the disk counts as damage, and gives no value', () => {
  const file = openFile();
  file.poll(3, SECOND, (x) => ({ x }));
  const bytes = file.db.prepare('SELECT readings FROM parcels').pluck().get();
  bytes[bytes.length - 6] ^= 4;
  file.db.prepare('UPDATE parcels SET readings = ?').run(bytes);
  expect(() => file.history('a.x')).toThrow(expect.toSatisfy(isDamage));
});

test('batches of many devices come back from their parcels, which go once they are compacted', () => {
  const file = openFile();
  const values = (device, second) =>
    Object.fromEntries(Array.from({ length: 40 }, (_, point) => [`p${point}`, Math.sin(device + second * point + 1)]));
  for (let second = 0; second < 60; second++) {
    for (let device = 0; device < 40; device++)
      file.intake.add(`d${device}`, { at: file.clock.now(), values: values(device, second) });
    file.clock.advance(SECOND);
    if (second < 55 || second === 59) file.flush();
  }
  const read = () => Array.from({ length: 40 }, (_, device) => file.history(`d${device}.p7`).map(({ value }) => value));
  const given = Array.from({ length: 40 }, (_, device) => Array.from({ length: 60 }, (_, at) => values(device, at).p7));
  expect([read(), file.count('name_lists')]).toEqual([given, 1]);
  expect(file.count('parcels')).toBeGreaterThan(56);
  file.compact();
  expect([read(), ...['batches', 'parcels', 'name_lists'].map(file.count)]).toEqual([given, 0, 0, 0]);
});

test('a message comes back from its batch as it was sent', () => {
  const table = (cell) => fc.dictionary(fc.constantFrom('x', 'y', 'constructor'), cell, { noNullPrototype: true });
  const entry = fc.record({
    at: fc.integer({ min: -8e15, max: 8e15 }),
    cells: fc.record({ values: table(value), bad: table(fc.constant('timeout')), stale: table(value) }),
    report: fc.option(
      fc.record(
        { number: fc.maxSafeNat(), seq: fc.option(fc.maxSafeNat()), only: fc.subarray(['y', 'x']) },
        { requiredKeys: ['number', 'seq'] },
      ),
      { nil: undefined },
    ),
  });
  fc.assert(
    fc.property(fc.array(fc.array(entry)), (batches) => {
      const rows = new RowWriter();
      for (const entries of batches) {
        for (const { at, cells, report } of entries) rows.add(at, cells, report);
        const readings = Buffer.alloc(rows.size);
        rows.moveTo(readings, 0);
        expect(messagesIn('a', { names: rows.names, readings }, [0, Number.MAX_SAFE_INTEGER])).toEqual(
          entries.flatMap(({ at, cells, report }) => (report ? telemetryOf('a', { at, ...cells }, report) : [])),
        );
      }
    }),
    SEEDED,
  );
});
