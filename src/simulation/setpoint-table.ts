import { type Period, STEP_MS } from '../../drivers/energyplus/period.ts';
import { SETPOINTS, type Zone } from '../../drivers/energyplus/zones.ts';
import { InvalidInput } from '../core/errors.ts';
import { parseNumber } from '../core/point.ts';
import { suggestion } from '../core/suggest.ts';
import { type Row, readSheet } from '../importing/sheet.ts';
import { momentReader, readStamp } from '../series/times.ts';
import type { Recording, Setpoints, Writes } from './controller.ts';

type Entry = { at: string; time: Date; zone: string; setpoints: Setpoints };

const HEADINGS = { time: /time|date/i, zone: /^zone/i, heating: /heat/i, cooling: /cool/i };
const MAX_CELSIUS = 50;
/** A year has 35,040 steps. */
const MAX_SIZE = { bytes: 32 * 2 ** 20, rows: 400_000 };

/** A column's index, or -1. */
function findColumn({ at, cells }: Row, name: keyof typeof HEADINGS): number {
  const found = cells.filter((cell) => HEADINGS[name].test(cell));
  if (found.length <= 1) return cells.indexOf(found[0] ?? '\n');
  throw new InvalidInput(`${at}: "${found.join('" and "')}" could each be the ${name} column; keep one of them`);
}

/** A model knows only its own clock, so a time counts as it is written, whatever offset follows it. */
function timeReader(texts: string[]): (text: string, at: string) => Date {
  const unordered = texts.flatMap((text) => readStamp(text) ?? []).filter(({ isUnordered }) => isUnordered);
  const isMonthFirst = unordered.some(({ month }) => month > 12);
  const isOrderKnown = isMonthFirst || unordered.some(({ day }) => day > 12);
  const momentsOf = momentReader('UTC');
  return (text, at) => {
    const fault = (what: string): InvalidInput => new InvalidInput(`${at}: "${text}" ${what}`);
    const stamp = readStamp(text);
    const [wall] = stamp ? momentsOf({ ...stamp, offsetMinutes: 0 }, isMonthFirst) : [];
    if (wall === undefined) throw fault('is no time such as 2027-07-15 08:00');
    if (stamp?.isUnordered && !isOrderKnown) throw fault('may have its day or its month first; write it as 2027-07-15');
    const time = new Date(wall);
    if (dayOf(time) === '02-29') throw fault('is on 29 February, which a simulated year lacks; take out its rows');
    return time;
  };
}

function dayOf(time: Date): string {
  return time.toISOString().slice(5, 10);
}

/** The same day and hour, some years on. */
function shifted(time: Date, years: number): number {
  return new Date(time).setUTCFullYear(time.getUTCFullYear() + years);
}

/** A row's time, which may be split into a "date" and a "time" column. */
function timeText(header: Row): (cells: string[]) => string {
  const split = ['date', 'time'].map((name) => header.cells.findIndex((cell) => cell.toLowerCase() === name));
  const columns = split.includes(-1) ? [findColumn(header, 'time')] : split;
  return (cells) =>
    columns
      .map((column) => cells[column] ?? '')
      .join(' ')
      .trim();
}

function readCelsius(text: string, at: string): number {
  const value = parseNumber(text.replace(/ ?°? ?C$/i, '').replace(',', '.'));
  if (value !== undefined && Math.abs(value) <= MAX_CELSIUS) return value;
  throw new InvalidInput(`${at}: "${text}" is no setpoint in °C`);
}

function isHeader(cells: string[]): boolean {
  const find = (name: keyof typeof HEADINGS): number => cells.findIndex((cell) => HEADINGS[name].test(cell));
  const [time, setpoint] = [find('time'), Math.max(...SETPOINTS.map(find))];
  return time >= 0 && setpoint >= 0 && time !== setpoint;
}

async function readEntries(file: string): Promise<Entry[]> {
  const sheet = await readSheet(file, isHeader, MAX_SIZE);
  if (!sheet) throw new InvalidInput(`${file}: no header names a "time" column and a "heating" or "cooling" one`);
  const { header, rows } = sheet;
  const [timeOf, zone] = [timeText(header), findColumn(header, 'zone')];
  const readTime = timeReader(rows.map(({ cells }) => timeOf(cells)));
  const columns = SETPOINTS.map((setpoint) => ({ setpoint, column: findColumn(header, setpoint) }));
  return rows.map(({ at, cells }) => {
    if (cells.slice(header.cells.length).some(Boolean)) {
      throw new InvalidInput(`${at}: it has more cells than the header; is a decimal comma not in quotes?`);
    }
    const time = readTime(timeOf(cells), at);
    const setpoints: Setpoints = {};
    for (const { setpoint, column } of columns) {
      if (cells[column]) setpoints[setpoint] = readCelsius(cells[column], at);
    }
    return { at, time, zone: cells[zone] ?? '', setpoints };
  });
}

function zonesOf({ at, zone: typed }: Entry, zones: Zone[]): Zone[] {
  const word = typed.toLowerCase();
  const named = zones.filter(({ name, device }) => word === '' || word === device || word === name.toLowerCase());
  if (named.length > 0) return named;
  const known = zones.map(({ device }) => device);
  throw new InvalidInput(
    `${at}: no zone with people and a thermostat is called "${typed}"; ${suggestion(typed, known)}`,
  );
}

function writesIn(entries: Entry[], firstYear: number, period: Period, zones: Zone[]): Map<number, Writes> {
  const startYear = new Date(period.startWall).getUTCFullYear();
  const stepsFor = (years: number): number[] =>
    entries.map(({ time }) => Math.ceil((shifted(time, years) - period.startWall) / STEP_MS));
  // The table's years are not the model's, and either the table or the period may start in the year before the other.
  const steps = [0, -1, 1]
    .map((shift) => stepsFor(startYear - firstYear + shift))
    .find((moved) => moved.some((step) => step >= 0 && step < period.steps));
  if (!steps) throw new InvalidInput(`no row of the table falls between ${period.from} and ${period.to}`);
  const writes = new Map<number, Writes>();
  for (const [index, entry] of entries.entries()) {
    // Nothing can be written before the first step has given readings.
    const step = Math.max(1, steps[index] ?? 0);
    const due = writes.get(step) ?? {};
    for (const { device, setpoints } of zonesOf(entry, zones)) {
      for (const setpoint of setpoints) {
        const value = entry.setpoints[setpoint];
        if (value !== undefined) due[device] = { ...due[device], [setpoint]: value };
      }
    }
    writes.set(step, due);
  }
  return writes;
}

/** A CSV of setpoints. A row governs the step that starts at its time, or the next, and holds until another row. */
export async function readSetpointTable(file: string): Promise<Recording & { from: string; to: string }> {
  const entries = (await readEntries(file)).sort((a, b) => a.time.getTime() - b.time.getTime());
  const [first, last] = [entries[0]?.time, entries.at(-1)?.time];
  if (!first || !last) throw new InvalidInput(`${file}: it has no rows under its header`);
  if (shifted(last, -1) >= new Date(first).setUTCHours(0, 0, 0, 0)) {
    const [from, to] = [first, last].map((time) => time.toISOString().slice(0, 10));
    throw new InvalidInput(`${file}: its times span more than 365 days, from ${from} to ${to}`);
  }
  return {
    source: file,
    wasJudged: false,
    from: dayOf(first),
    to: dayOf(last),
    writes: (period, zones) => writesIn(entries, first.getUTCFullYear(), period, zones),
  };
}
