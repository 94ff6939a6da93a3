// Reads a time series from a CSV file as meters, portals and spreadsheets export it.
import Papa from 'papaparse';
import { InvalidInput } from '../core/errors.ts';
import { suggestion } from '../core/suggest.ts';
import { listSome } from '../core/text.ts';
import { type Entry, type Fault, type Offset, offsetsOf, onGrid, valuesOf } from './entries.ts';
import { isNumber } from './numbers.ts';
import { isClock, readStamp, type Stamp } from './times.ts';

export type Series = {
  /** The heading of the values, or their column's number where the file has no header. */
  column: string;
  stepMs: number;
  /** By wall time, oldest first, all a whole number of steps apart. A missing value has no entry. */
  values: Map<number, number>;
  /** The offset from UTC of the last time, where the file's times have one. */
  offsetMinutes?: number;
  /** Each offset that the file's times show, and the wall time of its first. */
  offsets: Offset[];
};

const MAX_ROWS = 500_000;
const MAX_ROWS_ABOVE = 100;
const SEPARATORS = ['\t', ';', '|', ','];
const SUMMARY = /^(total|sum|average|mean|min|max|#|`)/i;

type Row = { line: number; cells: string[]; stamp?: Stamp | undefined };

const tidy = (cell: string): string =>
  cell
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .replaceAll('−', '-')
    .trim()
    .replace(/^"(.*)"$/, '$1');

/** `columns` names those that hold numbers. `read` needs a name where there are several, those in `besides` apart. */
export type Table = { columns: string[]; read(column?: string, besides?: readonly string[]): Series };

/** Times with no offset are in `timezone`. Throws `InvalidInput`, with file and line. */
export function readSeries(file: { name: string; bytes: Uint8Array; column?: string }, timezone = 'UTC'): Series {
  return readTable(file, timezone).read(file.column);
}

/** As `readSeries`, for several columns. With `dropsRepeat`, an hour that the clock repeats needs no time zone. */
export function readTable(file: { name: string; bytes: Uint8Array }, timezone = 'UTC', dropsRepeat = false): Table {
  const fault = (message: string, line?: number): InvalidInput =>
    new InvalidInput(`${file.name}${line ? `:${line}` : ''}: ${message}`);
  if (file.bytes.includes(0)) throw fault('not UTF-8 text; save it as "CSV UTF-8"');
  const { rows, separator } = rowsOf(new TextDecoder().decode(file.bytes));
  if (rows.length > MAX_ROWS) throw fault(`over the limit of ${MAX_ROWS} rows`);
  const first = rows.find(isData);
  if (!first) {
    const timed = rows.find(({ cells }) => cells.some((cell) => readStamp(cell)));
    if (timed) throw fault('no time has a plain number beside it; take units out of cells', timed.line);
    throw fault("no row has a time, such as 2027-07-15 14:00, and a number; a spreadsheet's day numbers are no times");
  }

  const timeAt = first.cells.findIndex((cell) => readStamp(cell));
  const clockAt = first.cells[timeAt]?.includes(':') ? -1 : first.cells.findIndex(isClock);
  const timeOf = ({ cells }: Row): string => `${cells[timeAt] ?? ''} ${cells[clockAt] ?? ''}`.trim();
  const stampOf = (row: Row): Stamp | undefined => (row.stamp ??= readStamp(timeOf(row)));
  // The first readings may be missing or damaged, and are then no title or header.
  const isReading = (row: Row): boolean => row.cells.length === first.cells.length && Boolean(stampOf(row));
  const start = rows.slice(0, rows.indexOf(first)).findLastIndex((row) => !isReading(row)) + 1;
  const above = rows.slice(0, start).filter(({ cells }) => cells[timeAt] && cells.filter(Boolean).length > 1);
  const named = above.find(
    ({ cells }) => cells.some((cell) => /time|date/i.test(cell)) && cells.length >= first.cells.length,
  );
  const header = (named ?? above.at(-1))?.cells;
  const body = rows.slice(start).filter((row) => row.cells.join() !== header?.join());
  const data = body.filter(stampOf);
  const last = data.at(-1)?.line ?? 0;
  // Below the data there may be totals and remarks. Within it, a row with no time is a reading that would be lost.
  const stray = body.find((row) => !stampOf(row) && !isRemark(row, last, timeOf(row)));
  if (stray)
    throw fault(`${JSON.stringify(timeOf(stray).slice(0, 40))} is no time such as 2027-07-15 14:00`, stray.line);
  const widest = header?.length ?? first.cells.length;
  const wide = data.find(({ cells }) => cells.slice(widest).some(Boolean));
  if (wide)
    throw fault(`this row has more than the ${widest} cells of the first; is a decimal comma unquoted?`, wide.line);

  const columns = columnsOf(header, data, [timeAt, clockAt]);
  return {
    columns: columns.map(({ column }) => column),
    read(wanted, besides = []) {
      const { index, column } = chooseColumn(columns, wanted, besides, fault);
      const entries = data.map((row): Entry => {
        const time = timeOf(row);
        return { line: row.line, time, stamp: stampOf(row) as Stamp, cell: row.cells[index] ?? '' };
      });
      const values = valuesOf(entries, separator, timezone, dropsRepeat, fault);
      const offsets = offsetsOf(values);
      return { column, ...onGrid(values, fault), offsetMinutes: offsets.at(-1)?.offsetMinutes, offsets };
    },
  };
}

type Column = { index: number; column: string; isHeaded: boolean };

function isData({ cells }: Row): boolean {
  const timeAt = cells.findIndex((cell) => readStamp(cell));
  return timeAt >= 0 && cells.some((cell, index) => index !== timeAt && (isNumber(cell) || /^nan$/i.test(cell)));
}

function isRemark({ line, cells }: Row, lastLine: number, time: string): boolean {
  return SUMMARY.test(cells.find(Boolean) ?? '') || (line > lastLine && !/^\d/.test(time));
}

/** Counting separators is misled by titles and decimal commas. The right one is the first that yields data. */
function rowsOf(text: string): { rows: Row[]; separator: string } {
  const plain = text.replace(/\r\n?/g, '\n');
  const split = (delimiter: string, preview: number): Row[] =>
    Papa.parse<string[]>(plain, { delimiter, preview, newline: '\n' })
      .data.map((cells, index) => ({ line: index + 1, cells: cells.map(tidy) }))
      .filter(({ cells }) => cells.some((cell) => /[^\s:=_-]/.test(cell)));
  const separator = SEPARATORS.find((own) => split(own, MAX_ROWS_ABOVE).some(isData)) ?? ',';
  return { rows: split(separator, 2 * MAX_ROWS), separator };
}

function columnsOf(header: string[] | undefined, data: Row[], taken: number[]): Column[] {
  return (header ?? data[0]?.cells ?? [])
    .map((_, index) => ({ index, column: header?.[index] || String(index + 1), isHeaded: Boolean(header?.[index]) }))
    .filter(({ index }) => !taken.includes(index) && data.some(({ cells }) => isNumber(cells[index] ?? '')));
}

function chooseColumn(columns: Column[], wanted: string | undefined, besides: readonly string[], fault: Fault): Column {
  const names = columns.map(({ column }) => column);
  if (wanted !== undefined) {
    const [found, twin] = columns.filter(({ column }) => column.toLowerCase() === tidy(wanted).toLowerCase());
    if (twin) throw fault(`two columns are named "${wanted}"`);
    if (found) return found;
    throw fault(`no column of numbers is named "${wanted}"; ${suggestion(wanted, names)}`);
  }
  // A column with no heading beside one that has is a row number.
  const headed = columns.filter(({ isHeaded }) => isHeaded);
  const likely = headed.filter(({ column }) => !besides.includes(column));
  if (likely.length === 0 && headed.length > 0)
    throw fault(`it has plain numbers only in ${listSome(names, 8)}; take units out of cells, or give --column`);
  const [only, other] = likely.length > 0 ? likely : columns;
  if (only && !other) return only;
  throw fault(only ? `choose a column with --column: ${listSome(names, 40)}` : 'it has no column of numbers');
}
