// Measures what history costs a disk: node scripts/measure-store.ts FILE.csv...
// Each numeric column is a point, and each row a poll. Polls are a second apart, give or take 25 ms.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import Papa from 'papaparse';
import { virtualClock } from '../src/core/clock.ts';
import { parseNumber } from '../src/core/point.ts';
import { compactor } from '../src/store/compaction.ts';
import { FILE, openForWriting, tablesOf } from '../src/store/database.ts';
import { Intake } from '../src/store/intake.ts';

type Values = Record<string, number>;
type Load = { devices: number; seconds: number; valuesAt(device: number, second: number): Values };

function readRows(file: string): Values[] {
  const { data } = Papa.parse<string[]>(readFileSync(file, 'utf8').trim());
  const numbers = (row: string[]): [string, number][] =>
    row.map((text, column): [string, number] => [`point_${column}`, parseNumber(text) ?? Number.NaN]);
  return data.slice(1).map((row) => Object.fromEntries(numbers(row).filter(([, value]) => !Number.isNaN(value))));
}

/** All that this process has passed to write calls: the WAL, checkpoints and compaction. */
function bytesWritten(): number {
  return Number(/wchar: (\d+)/.exec(readFileSync('/proc/self/io', 'utf8'))?.[1]);
}

function measure({ devices, seconds, valuesAt }: Load): Record<string, number> {
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-measure-'));
  const db = openForWriting(join(folder, FILE), false);
  const append = db.transaction(tablesOf(db).appendHistory);
  const { isDue, round } = compactor(db);
  const clock = virtualClock(Date.parse('2027-01-04T00:00:00Z'));
  const intake = new Intake(clock, () => undefined);
  const used = db.prepare<[], number>('SELECT sum(pgsize) FROM dbstat').pluck();
  const [emptyBytes, writtenBefore] = [used.get() ?? 0, bytesWritten()];
  let values = 0;
  let seed = 1;
  for (let second = 1; second <= seconds; second++) {
    for (let device = 0; device < devices; device++) {
      seed = (seed * 48_271) % 2_147_483_647;
      const [{ wall, mono }, late] = [clock.now(), seed % 50];
      intake.add(`device_${device}`, {
        at: { wall: wall + late, mono: mono + late },
        values: valuesAt(device, second - 1),
      });
    }
    clock.advance(1000);
    if (second % 10 > 0 && second < seconds) continue;
    values += intake.samples;
    append(intake.take());
    if (second === seconds || isDue(Number.POSITIVE_INFINITY)) Array.from(round());
  }
  db.pragma('wal_checkpoint(TRUNCATE)');
  const perValue = (bytes: number): number => Number((bytes / values).toFixed(2));
  const rollupBytes = db.prepare<[], number>(
    "SELECT sum(pgsize) / (SELECT count(*) FROM rollup_rows) FROM dbstat WHERE name = 'rollup_rows'",
  );
  const result = {
    values,
    'stored B/value': perValue((used.get() ?? 0) - emptyBytes),
    'written B/value': perValue(bytesWritten() - writtenBefore),
    ...(devices > 1 && { 'B/roll-up': rollupBytes.pluck().get() ?? 0 }),
  };
  db.close();
  rmSync(folder, { recursive: true });
  return result;
}

const files = process.argv.slice(2).map((file) => ({ name: basename(file), rows: readRows(file) }));
if (files.length === 0) throw new Error('usage: node scripts/measure-store.ts FILE.csv...');
const series = files.flatMap(({ rows }) =>
  Object.keys(rows[0] ?? {}).map((name) => rows.flatMap((row) => row[name] ?? [])),
);

/** Each point of a site plays one of the series, from a place of its own. */
function site(devices: number, points: number, seconds: number): Load {
  function valuesAt(device: number, second: number): Values {
    const values: Values = {};
    for (let point = 0; point < points; point++) {
      const index = device * points + point;
      const played = series[index % series.length] ?? [];
      values[`point_${point}`] = played[(second + 97 * index) % played.length] ?? 0;
    }
    return values;
  }
  return { devices, seconds, valuesAt };
}

const loads: [string, Load][] = [
  ...files.map(({ name, rows }): [string, Load] => [
    name,
    { devices: 1, seconds: rows.length, valuesAt: (_, row) => rows[row] ?? {} },
  ]),
  ['10 devices of 20 points', site(10, 20, 7200)],
  ['100 devices of 50 points', site(100, 50, 1000)],
];
console.table(Object.fromEntries(loads.map(([name, load]) => [name, measure(load)])));
