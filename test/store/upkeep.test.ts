import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { historySchema } from '../../src/config/history.ts';
import { DAY, HOUR, MINUTE } from '../../src/core/duration.ts';
import { openFile, record } from './file.ts';

const ROOMY = { rawMs: DAY, rollupsMs: 3 * DAY, maxBytes: 1e9 };
const noise = (seed) => createHash('sha512').update(`${seed}`).digest('base64');
const fileBytes = ({ db }) => db.pragma('page_count', { simple: true }) * 4096;

function live(file, hours, retention, valuesOf = () => ({ x: 1 })) {
  return Array.from({ length: hours * 2 }, () => {
    file.poll(30, MINUTE, valuesOf);
    return file.upkeep(retention);
  }).flat();
}

/** Rounds of compaction make the edge of retention up to two hours wide. */
const hoursOf = (samples) => Math.floor(samples / 60 / 3) * 3;

test('old raw history goes first, and its roll-ups answer until they go too', () => {
  const file = openFile();
  const pruned = live(file, 5 * 24, ROOMY);
  const raw = file.history('a.x').length;
  expect(hoursOf(raw)).toBe(24);
  expect(hoursOf(file.aggregates('a.x', HOUR).reduce((sum, { count }) => sum + count, 0))).toBe(72);
  expect(pruned.filter(({ what }) => what === 'samples').reduce((sum, { count }) => sum + count, raw)).toBe(
    5 * 24 * 60,
  );
});

test.for([20, -20])('a clock that jumps %i years neither wipes history nor strands it', (years) => {
  const file = openFile();
  live(file, 12, ROOMY, () => ({ x: 1 }));
  file.clock.step(years * 365 * DAY);
  live(file, 2, ROOMY, () => ({ x: 2 }));
  file.clock.step(-years * 365 * DAY);
  expect(live(file, 2, ROOMY, () => ({ x: 3 }))).toEqual([]);
  expect(file.history('a.x')).toHaveLength(16 * 60);

  live(file, 4 * 24, ROOMY, () => ({ x: 4 }));
  expect(new Set(file.history('a.x').map(({ value }) => value))).toEqual(new Set([4]));
  expect(file.db.prepare('SELECT DISTINCT max FROM rollups').pluck().all()).toEqual([4]);
});

test('at its cap the file stops growing, and keeps the newest history and the audit trail', () => {
  const file = openFile();
  const cap = { rawMs: 99 * DAY, rollupsMs: 99 * DAY, maxBytes: 500_000 };
  file.tables.saveRecord(record('first'), []);
  let polls = 0;
  for (let hour = 0; hour < 200; hour++) {
    live(file, 1, cap, () => ({ x: noise(polls++), y: polls }));
    expect(fileBytes(file)).toBeLessThanOrEqual(cap.maxBytes);
  }
  const kept = file.history('a.y').map(({ value }) => value);
  expect(kept[0]).toBeGreaterThan(1);
  expect(kept).toEqual(Array.from(kept, (_, index) => polls - kept.length + 1 + index));
  expect(file.aggregates('a.y', HOUR)).toHaveLength(200);
  expect(file.count('audit')).toBe(1);
});

test('a lowered cap takes raw history, then roll-ups, then the oldest audit records, and no owed fallback', () => {
  const file = openFile();
  const empty = fileBytes(file);
  live(file, 6, ROOMY);
  for (let id = 0; id < 3000; id++) file.tables.saveRecord(record(`${id}`), id === 0 ? [['a.x', { owed: true }]] : []);
  const before = fileBytes(file);
  const pruned = file.upkeep({ ...ROOMY, maxBytes: 100_000 });
  expect([...new Set(pruned.map(({ what }) => what))]).toEqual(['samples', 'rollups', 'records']);
  expect(file.db.prepare('SELECT min(0 + id), count(*) FROM audit').raw().get()).toEqual([2000, 1000]);
  expect(file.count('audit_points')).toBe(1000);
  expect(file.tables.readPointStates('live').get('a.x')).toEqual({ owed: true });
  expect(fileBytes(file) - empty).toBeLessThan((before - empty) / 2);
});

test('roll-ups are never kept for less time than raw history', () => {
  expect(historySchema.parse({})).toEqual({ rawMs: 30 * DAY, rollupsMs: 730 * DAY, maxBytes: 2e9 });
  expect(historySchema.parse({ keep_raw: '1000d' }).rollupsMs).toBe(1000 * DAY);
  expect(() => historySchema.parse({ keep_rollups: '1d' })).toThrow(/at least as long/);
});
