import { DateTime } from 'luxon';
import { formatDay, type Period, STEP_MS } from '../../drivers/energyplus/period.ts';
import { SETPOINTS, type Zone } from '../../drivers/energyplus/zones.ts';
import { DAY } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import { parseNumber } from '../core/point.ts';
import { suggestion } from '../core/suggest.ts';
import { type Row, readSheet } from '../importing/sheet.ts';
import type { Recording, Setpoints, Writes } from './controller.ts';

type Entry = { at: string; time: DateTime; zone: string; setpoints: Setpoints };

const HEADINGS = { time: /time|date/i, zone: /^zone/i, heating: /heat/i, cooling: /cool/i };
const MAX_CELSIUS = 50;

/** A column's index, or -1. */
function findColumn({ at, cells }: Row, name: keyof typeof HEADINGS): number {
  const found = cells.filter((cell) => HEADINGS[name].test(cell));
  if (found.length <= 1) return cells.indexOf(found[0] ?? '\n');
  throw new InvalidInput(`${at}: "${found.join('" and "')}" could each be the ${name} column; keep one of them`);
}

/** A model knows only its own clock, so the time counts as it is written, whatever offset follows it. */
function readTime(text: string, at: string): DateTime {
  const pad = (digits: string): string => digits.padStart(2, '0');
  const iso = text.replace(
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)[ T](\d\d?):/,
    (_, year, month, day, hour) => `${year}-${pad(month)}-${pad(day)}T${pad(hour)}:`,
  );
  const time = DateTime.fromISO(iso.replace(/ (?=[+-]|Z$)| UTC$/, ''), { zone: 'UTC', setZone: true });
  if (time.isValid && /^\d{4}-\d\d-\d\d/.test(iso)) return time.setZone('UTC', { keepLocalTime: true });
  throw new InvalidInput(`${at}: "${text}" is no time with the year first; write it as 2027-07-15 08:00`);
}

function readCelsius(text: string, at: string): number {
  const value = parseNumber(text.replace(/ ?°? ?C$/i, '').replace(',', '.'));
  if (value !== undefined && Math.abs(value) <= MAX_CELSIUS) return value;
  throw new InvalidInput(`${at}: "${text}" is no setpoint in °C`);
}

async function readEntries(file: string): Promise<Entry[]> {
  const has = (cells: string[], heading: RegExp): number => cells.findIndex((cell) => heading.test(cell));
  const sheet = await readSheet(file, (cells) => {
    const [time, setpoint] = [
      has(cells, HEADINGS.time),
      Math.max(...SETPOINTS.map((name) => has(cells, HEADINGS[name]))),
    ];
    return time >= 0 && setpoint >= 0 && time !== setpoint;
  });
  if (!sheet) throw new InvalidInput(`${file}: no header names a "time" column and a "heating" or "cooling" one`);
  const { header, rows } = sheet;
  const [time, zone] = [findColumn(header, 'time'), findColumn(header, 'zone')];
  const columns = SETPOINTS.map((setpoint) => ({ setpoint, column: findColumn(header, setpoint) }));
  return rows.map(({ at, cells }) => {
    if (cells.slice(header.cells.length).some(Boolean)) {
      throw new InvalidInput(`${at}: it has more cells than the header; is a decimal comma not in quotes?`);
    }
    const setpoints: Setpoints = {};
    for (const { setpoint, column } of columns) {
      if (cells[column]) setpoints[setpoint] = readCelsius(cells[column], at);
    }
    return { at, time: readTime(cells[time] ?? '', at), zone: cells[zone] ?? '', setpoints };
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
    entries.map(({ time }) => Math.ceil((time.plus({ years }).toMillis() - period.startWall) / STEP_MS));
  // The table's years are not the model's, and either the table or the period may start in the year before the other.
  const steps = [0, -1, 1]
    .map((shift) => stepsFor(startYear - firstYear + shift))
    .find((shifted) => shifted.some((step) => step >= 0 && step < period.steps));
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
  const entries = (await readEntries(file)).sort((a, b) => a.time.toMillis() - b.time.toMillis());
  const [first, last] = [entries[0]?.time, entries.at(-1)?.time];
  if (!first || !last) throw new InvalidInput(`${file}: it has no rows under its header`);
  if (last.startOf('day').diff(first.startOf('day')).toMillis() >= 365 * DAY) {
    throw new InvalidInput(
      `${file}: its times span more than 365 days, from ${first.toISODate()} to ${last.toISODate()}`,
    );
  }
  return {
    source: file,
    wasJudged: false,
    from: formatDay(first),
    to: formatDay(last),
    writes: (period, zones) => writesIn(entries, first.year, period, zones),
  };
}
