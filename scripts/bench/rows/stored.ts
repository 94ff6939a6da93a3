// Each numeric column of a real series is a point, and each row a poll. Polls are a second apart.
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Papa from 'papaparse';
import { isoTime } from '../../../src/core/clock.ts';
import { SECOND } from '../../../src/core/duration.ts';
import { parseNumber } from '../../../src/core/point.ts';
import { tablesOf } from '../../../src/store/database.ts';
import { publicData, type Row, unmeasured, verdictOf, whole } from '../findings.ts';
import { allPages, lateness, play, START, type Values } from '../playback.ts';

const MOST_BYTES = 4;
/** Several devices play a short series, so that the rounding to whole pages does not decide its figure. */
const LEAST_VALUES = 200_000;
const goal = { measure: 'Stored for a value, once compacted, on real series', target: `${MOST_BYTES} B, with no loss` };

function readRows(file: string): Values[] {
  const { data } = Papa.parse<string[]>(readFileSync(file, 'utf8').trim());
  const numbers = (row: string[]): [string, number][] =>
    row.map((text, column): [string, number] => [`p${column}`, parseNumber(text) ?? Number.NaN]);
  return data.slice(1).map((row) => Object.fromEntries(numbers(row).filter(([, value]) => !Number.isNaN(value))));
}

function measure(rows: Values[]): { values: number; bytes: number; changed: number } {
  const each = rows.reduce((sum, row) => sum + Object.keys(row).length, 0);
  const devices = each === 0 ? 0 : Math.ceil(LEAST_VALUES / each);
  const { db, storedBytes } = play({
    devices,
    polls: rows.length,
    everyMs: SECOND,
    valuesAt: (_, row) => rows[row] ?? {},
  });
  const { readHistory } = tablesOf(db);
  let changed = 0;
  for (const name of new Set(rows.flatMap((row) => Object.keys(row)))) {
    const given = rows.flatMap((row, poll) => (name in row ? { poll, value: row[name] } : []));
    for (let device = 0; device < devices; device++) {
      const kept = allPages((range) => readHistory(`d${device}.${name}`, range), START);
      changed += given.filter(({ poll, value }, index) => {
        const time = isoTime(START + poll * SECOND + lateness(device, poll));
        return kept[index]?.value !== value || kept[index]?.time !== time;
      }).length;
    }
  }
  db.close();
  return { values: each * devices, bytes: storedBytes, changed };
}

export const stored: Row = async () => {
  const folder = publicData('.');
  const series = (folder ? globSync('{load,pv}/**/*.csv', { cwd: folder }) : [])
    .map((file) => ({ name: basename(file), ...measure(readRows(join(folder ?? '', file))) }))
    .filter(({ values }) => values > 0)
    .sort((a, b) => a.bytes / a.values - b.bytes / b.values);
  const [best, worst] = [series[0], series.at(-1)];
  if (!best || !worst) return [unmeasured(goal, 'no series in $GRIDWARDEN_TEST_DATA')];

  const total = (key: 'values' | 'bytes' | 'changed'): number => series.reduce((sum, own) => sum + own[key], 0);
  const each = ({ bytes, values }: typeof best): string => (bytes / values).toFixed(2);
  for (const own of series) console.error(`${own.name}: ${each(own)} B, ${whole(own.values)} values`);
  const mean = `${(total('bytes') / total('values')).toFixed(2)} B over ${series.length} files`;
  const range = `from ${each(best)} to ${each(worst)} (\`${worst.name}\`)`;
  const figure = `${mean}, ${range}; ${total('changed')} of ${whole(total('values'))} values changed`;
  return [{ ...goal, figure, verdict: verdictOf(worst.bytes / worst.values <= MOST_BYTES && total('changed') === 0) }];
};
