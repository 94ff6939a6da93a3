import type { Table } from '../../drivers/modbus/points/layout.ts';
import { InvalidInput } from '../core/errors.ts';
import { listSome } from '../core/text.ts';
import { type Column, type Dialect, dialectOf, isHeader, plainHeading, type Role, readColumns } from './columns.ts';
import type { Reading } from './reading.ts';
import { type Row, readSheet } from './sheet.ts';
import { tableOfSection } from './tables.ts';

export type Cell = { heading: string; text: string };

/** A row that should become a point. It has only the cells that say something. */
export type Entry = {
  at: string;
  cells: Partial<Record<Role, Cell>>;
  /** A manual may give an address in several ways. */
  addresses: Cell[];
  /** The table that the section's title names. */
  section?: Table;
  fault?: string;
};

export type RegisterList = { dialect: Dialect; header: Row; entries: Entry[] };

const NOTHING = /^(-*|n\/?a|none|null|\/)$/i;
/** Such as #REF! or #N/A. It starts as a comment does, and its row is a register all the same. */
const SPREADSHEET_ERROR = /^#([A-Z/0]+[!?]|N\/A)$/;
const RESERVED = /^\(?(reserved?|not used|unused|spare)\)?$/i;

export async function readEntries(file: string, reading: Reading): Promise<RegisterList> {
  const sheet = await readSheet(file, isHeader);
  if (!sheet) {
    throw new InvalidInput(
      `${file}: found no header; a register table has a row with headings such as Name, Address and Type, ` +
        'with commas, semicolons or tabs between them',
    );
  }
  const { above, header, rows } = sheet;
  const dialect = dialectOf(header);
  const columns = readColumns(header, rows, dialect);
  const unread = columns.filter(({ role }) => !role).map(({ heading, index }) => `"${heading || index + 1}"`);
  if (unread.length > 0) reading.notes.add(`${header.at}: columns not imported: ${listSome(unread, 20)}`);

  const entries: Entry[] = [];
  let section: Table | undefined;
  for (const [index, row] of [...above, ...rows].entries()) {
    const texts = [...new Set(row.cells.filter(Boolean))];
    const [first = ''] = texts;
    const entry = entryOf(row, header, columns);
    const { name, point } = entry.cells;
    const isTitle = texts.length === 1 && !/^(0x)?\d[\da-f]*h?$/i.test(first);
    if (index < above.length || isTitle) {
      if (isTitle) section = tableOfSection(first, section);
      reading.notes.add(`${row.at}: not a register: "${texts.join(' ').slice(0, 80)}"`);
    } else if (isHeader(row.cells)) {
      if (row.cells.map(plainHeading).join() === header.cells.map(plainHeading).join()) continue;
      throw new InvalidInput(`${row.at}: a table with other columns starts here; give each table a file of its own`);
    } else if (
      first.startsWith('#') &&
      !SPREADSHEET_ERROR.test(first) &&
      (dialect === 'modbus_tk' || !entry.addresses.some(({ text }) => /^\d/.test(text)))
    ) {
      reading.notes.add(`${row.at}: not a register: the comment "${first.slice(0, 80)}"`);
    } else if (RESERVED.test((point ?? name)?.text ?? '')) {
      reading.notes.add(`${row.at}: not a register: "${(point ?? name)?.text}"`);
    } else {
      entries.push({ ...entry, section });
    }
  }
  return { dialect, header, entries };
}

function entryOf({ at, cells: texts }: Row, header: Row, columns: Column[]): Entry {
  const entry: Entry = { at, cells: {}, addresses: [] };
  for (const { index, heading, role } of columns) {
    const text = texts[index] ?? '';
    if (role === 'address') entry.addresses.push({ heading, text });
    else if (role && !NOTHING.test(text)) entry.cells[role] ??= { heading, text };
  }
  const count = texts.findLastIndex(Boolean) + 1;
  if (count > header.cells.length) {
    entry.fault = `${count} cells stand under ${header.cells.length} headings; put quotes round a cell that holds the separator`;
  }
  return entry;
}
