// Turns the cells of one column, with their times, into values at regular steps.
import { formatDuration, MINUTE, SECOND } from '../core/duration.ts';
import type { InvalidInput } from '../core/errors.ts';
import { decimalMark, isMissing, readNumber } from './numbers.ts';
import { mayBeRepeated, momentReader, type Stamp } from './times.ts';

export type Entry = { line: number; stamp: Stamp; time: string; cell: string };
type Valued = Entry & { value?: number };
export type Offset = { from: number; offsetMinutes: number };
export type Fault = (message: string, line?: number) => InvalidInput;

export function valuesOf(
  entries: Entry[],
  separator: string,
  timezone: string,
  dropsRepeat: boolean,
  fault: Fault,
): Map<number, Valued> {
  const mark = decimalMark(
    entries.map(({ cell }) => cell),
    separator,
  );
  const unordered = entries.filter(({ stamp }) => stamp.isUnordered);
  const isMonthFirst = unordered.some(({ stamp }) => stamp.month > 12);
  const [doubtful] = isMonthFirst || unordered.some(({ stamp }) => stamp.day > 12) ? [] : unordered;
  if (doubtful)
    throw fault(`"${doubtful.time}" may have its day or its month first; save dates as 2027-07-15`, doubtful.line);
  if (!mark) {
    const { cell, line } = entries.find((entry) => entry.cell.includes(',')) ?? {};
    throw fault(`the comma in "${cell}" may mark decimals or thousands; save numbers as 1234.5`, line);
  }

  const momentsOf = momentReader(timezone);
  const [oldest = 0, newest = 0] = [entries[0], entries.at(-1)].map(
    (end) => end && momentsOf(end.stamp, isMonthFirst)[0],
  );
  const values = new Map<number, Valued>();
  for (const entry of oldest > newest ? entries.toReversed() : entries) {
    const { line, time, cell } = entry;
    const value = readNumber(cell, mark);
    if (value === undefined && !isMissing(cell)) throw fault(`${JSON.stringify(cell.slice(0, 40))} is no number`, line);
    const moments = momentsOf(entry.stamp, isMonthFirst);
    const at = moments.find((moment) => !values.has(moment)) ?? moments[0];
    if (at === undefined) throw fault(`there is no such date as "${time}"`, line);
    const earlier = values.get(at);
    if (earlier?.value !== undefined && dropsRepeat && mayBeRepeated(entry.stamp, at)) continue;
    if (earlier?.value !== undefined && value !== undefined && earlier.value !== value) {
      throw fault(
        `line ${earlier.line} has another value for "${time}"; if clocks changed then, name the file's time zone`,
        line,
      );
    }
    if (earlier?.value === undefined) values.set(at, { ...entry, value });
  }
  return values;
}

export function offsetsOf(entries: Map<number, Entry>): Offset[] {
  const all = [...entries]
    .flatMap(([from, { stamp }]) =>
      stamp.offsetMinutes === undefined ? [] : { from, offsetMinutes: stamp.offsetMinutes },
    )
    .sort((a, b) => a.from - b.from);
  return all.filter(({ offsetMinutes }, index) => offsetMinutes !== all[index - 1]?.offsetMinutes);
}

/** The step is the commonest gap. A logger's few seconds of jitter are rounded away. */
export function onGrid(entries: Map<number, Valued>, fault: Fault): { stepMs: number; values: Map<number, number> } {
  const sorted = [...entries].sort(([a], [b]) => a - b);
  const gaps = sorted.slice(1).map(([at], index) => at - (sorted[index]?.[0] ?? at));
  const unit = (gaps.toSorted((a, b) => a - b)[gaps.length >> 1] ?? 0) >= 55 * SECOND ? MINUTE : SECOND;
  const groups = Map.groupBy(gaps, (gap) => Math.round(gap / unit) * unit);
  const [stepMs] = [...groups].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  if (!stepMs) throw fault('a series needs at least two times, a second or more apart');
  const origin = Math.round((sorted[0]?.[0] ?? 0) / unit) * unit;
  const values = new Map<number, number>();
  for (const [at, { value, time, line }] of sorted) {
    const slot = origin + Math.round((at - origin) / stepMs) * stepMs;
    if (Math.abs(at - slot) > stepMs / 4 || values.has(slot)) {
      throw fault(`"${time}" is out of step: the other times are ${formatDuration(stepMs)} apart`, line);
    }
    if (value !== undefined) values.set(slot, value);
  }
  return { stepMs, values };
}
