import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import Papa from 'papaparse';
import { InvalidInput, messageOf } from '../core/errors.ts';

const REGISTER_MAP = { bytes: 4 * 2 ** 20, rows: 10_000 };
const MAX_COLUMNS = 256;
const MAX_CELL = 500;
const MAX_ROWS_ABOVE_HEADER = 100;
const SEPARATORS = [',', ';', '\t', '|'];

/** `at` is `file:line`. */
export type Row = { at: string; cells: string[] };
export type Sheet = { above: Row[]; header: Row; rows: Row[] };

/** Undefined where no row is a header. Empty rows and ruled lines are left out. */
export async function readSheet(
  file: string,
  isHeader: (cells: string[]) => boolean,
  max = REGISTER_MAP,
): Promise<Sheet | undefined> {
  const text = (await readText(file, max.bytes)).replace(/\r\n?/g, '\n');
  // Counting separators is misled by titles and decimal commas. The right one is the one that yields a header.
  const separator = SEPARATORS.find((delimiter) =>
    Papa.parse<string[]>(text, { delimiter, preview: MAX_ROWS_ABOVE_HEADER }).data.some(
      (cells) => cells.length <= MAX_COLUMNS && isHeader(cells.map(tidy)),
    ),
  );
  if (separator === undefined) return undefined;
  const rows = splitRows(file, text, separator, max.rows);
  const index = rows.findIndex(({ cells }) => isHeader(cells));
  return { above: rows.slice(0, index), header: rows[index] as Row, rows: rows.slice(index + 1) };
}

async function readText(file: string, maxBytes: number): Promise<string> {
  try {
    const bytes = await buffer(createReadStream(file, { end: maxBytes }));
    if (bytes.length > maxBytes) throw new Error(`it is over the limit of ${maxBytes / 2 ** 20} MiB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw new InvalidInput(`${file}: not UTF-8 text; save it as "CSV UTF-8"`);
    throw new InvalidInput(`${file}: ${code === 'ENOENT' ? 'no such file' : `cannot be read: ${messageOf(error)}`}`);
  }
}

function splitRows(file: string, text: string, delimiter: string, maxRows: number): Row[] {
  const rows: Row[] = [];
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    step({ data, errors }) {
      const at = `${file}:${line}`;
      const inner = data.flatMap((cell) => cell.split('\n').slice(1));
      line += 1 + inner.length;
      // Two stray quotes, such as ditto marks, make one valid cell of all the rows between them.
      const swallows = inner.some((part) => part.split(delimiter).length >= Math.max(3, data.length));
      if (errors.length > 0 || swallows)
        throw new InvalidInput(`${at}: a quotation mark opens a cell and does not close it; remove or double it`);
      if (data.every((cell) => /^[\s:=_-]*$/.test(cell))) return;
      if (data.length > MAX_COLUMNS) throw new InvalidInput(`${at}: over the limit of ${MAX_COLUMNS} columns`);
      if (rows.length > maxRows) throw new InvalidInput(`${file}: over the limit of ${maxRows} rows; split it`);
      rows.push({ at, cells: data.map(tidy) });
    },
  });
  return rows;
}

/** One line, with plain spaces, dashes and digits. The ellipsis keeps a cell that was cut short from passing for a value. */
function tidy(cell: string): string {
  const text = cell
    .normalize()
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\p{Pd}−]/gu, '-')
    .trim();
  return text.length > MAX_CELL ? `${text.slice(0, MAX_CELL).replace(/\p{Cs}$/u, '')}…` : text;
}
