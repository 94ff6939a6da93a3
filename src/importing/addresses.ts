import { LAST_ADDRESS, type Table } from '../../drivers/modbus/points/layout.ts';
import { InvalidInput } from '../core/errors.ts';
import type { Cell, Entry, RegisterList } from './entries.ts';
import { readWhole } from './numbers.ts';
import { type Answers, BadRow, type Reading } from './reading.ts';

type Base = NonNullable<Answers['addressBase']>;

/** An address as it is written. `digits` is 0 for hexadecimal, and `registers` is the length of a range. */
type Written = { text: string; value: number; digits: number; registers?: number };

export type Place = { address: number; table?: Table; registers?: number };

const BASES: Base[] = ['0', '1', '40001'];
const PREFIXES: Record<number, Table> = { 0: 'coil', 1: 'discrete', 3: 'input', 4: 'holding' };
const NUMBERING = { 0: 'wire addresses, from 0', 1: 'register numbers, from 1', 40001: 'numbers such as 40001' };

/** Settles how the file counts its addresses, and gives the function that finds an entry on the wire. */
export function addressing({ entries, dialect, header }: RegisterList, reading: Reading): (entry: Entry) => Place {
  const written = (entry: Entry): Written[] =>
    entry.addresses.map((cell) => readWritten(cell, entry.at, dialect === 'table', reading));
  const legible = entries.flatMap((entry) => {
    try {
      return entry.fault || !(entry.cells.point ?? entry.cells.name) ? [] : [{ at: entry.at, row: written(entry) }];
    } catch (error) {
      if (error instanceof BadRow) return [];
      throw error;
    }
  });
  const headings = entries[0]?.addresses.map(({ heading }) => heading) ?? [];
  const allowed = headings.map((heading): Base[] => (dialect === 'volttron' ? ['0'] : basesOf(heading)));
  const [own = BASES] = allowed;
  const rows = legible.map(({ row }) => row);
  const fitting = own.length === 1 ? own : own.filter((base) => explainsAll(base, rows, allowed));

  let base = reading.given('addressBase');
  if (base && !own.includes(base)) {
    throw new InvalidInput(`${header.at}: "${headings[0]}" holds ${NUMBERING[own[0] as Base]}; drop --address-base`);
  }
  if (!base && fitting.length === 1) {
    base = fitting[0] as Base;
    if (own.length > 1) reading.notes.add(`${header.at}: "${headings[0]}" can only hold ${NUMBERING[base]}`);
  }
  const [sample] = legible;
  if (!base && sample?.row[0]) {
    const outside =
      dialect === 'modbus_tk' ? ". VOLTTRON's `addressing` calls them offset, offset_plus and address" : '';
    reading.ask('addressBase', sample.at, question(sample.row[0]) + outside);
  }
  // While the question is open, a prefix that may name the table keeps the table from being asked for as well.
  return (entry) => locate(written(entry), base ?? (fitting.at(-1) || '0'));
}

function question(written: Written): string {
  const options = BASES.flatMap((base) => {
    const place = onWire(written, base);
    if (!place || (base === '40001' && written.digits < 5)) return [];
    return [`--address-base ${base} if it is ${place.table ?? 'wire'} address ${place.address}`];
  });
  const advice = options.length > 1 ? options.join(', or ') : '--address-base 0, 1 or 40001';
  return `the file does not say how the address "${written.text}" is counted; give ${advice}`;
}

function basesOf(heading: string): Base[] {
  if (/(1|one)[ _-]?based|base[ _-]?1/i.test(heading)) return ['1', '40001'];
  return /(0|zero)[ _-]?based|base[ _-]?0|wire|pdu/i.test(heading) ? ['0'] : BASES;
}

/** Whether every row has a place under this base, on which the other address columns agree. */
function explainsAll(base: Base, rows: Written[][], allowed: Base[][]): boolean {
  const wire = (column: number, under: Base): (number | undefined)[] => {
    const cells = rows.map((row) => row[column] as Written);
    // One digit too many in one row is a slip, and no proof of six-digit numbers.
    const even = cells.every(({ digits }) => digits >= 5 && digits === cells[0]?.digits);
    return cells.map((cell) => (under === '40001' && !even ? undefined : onWire(cell, under)?.address));
  };
  const first = wire(0, base);
  const agrees = (column: number, under: Base): boolean =>
    wire(column, under).every((address, row) => address !== undefined && address === first[row]);
  return allowed.every((bases, column) => bases.some((under) => agrees(column, under)));
}

function locate([first, ...others]: Written[], base: Base): Place {
  if (!first) throw new BadRow('it has no address');
  const place = onWire(first, base);
  if (!place) throw new BadRow(`the address "${first.text}" is out of range for ${NUMBERING[base]}`);
  for (const other of others) {
    const same = BASES.map((under) => onWire(other, under)).find((there) => there?.address === place.address);
    if (!same) throw new BadRow(`the addresses "${first.text}" and "${other.text}" are not the same register`);
    place.table ??= same.table;
  }
  return { ...place, registers: first.registers };
}

function onWire({ value, digits }: Written, base: Base): Place | undefined {
  const span = digits === 6 ? 100_000 : 10_000;
  const table = base === '40001' ? PREFIXES[Math.floor(value / span)] : undefined;
  if (base === '40001' && (!table || digits === 0)) return undefined;
  const address = table ? (value % span) - 1 : value - Number(base);
  return address >= 0 && address <= LAST_ADDRESS ? { address, table } : undefined;
}

function readWritten({ heading, text }: Cell, at: string, mayHideHex: boolean, reading: Reading): Written {
  if (!/[\da-z]/i.test(text)) throw new BadRow(`it has no address under "${heading}"`);
  const one = (part: string): Omit<Written, 'text'> => {
    const [, prefixed, suffixed] = /^(?:(?:0x|16#|[$#]|&h)([\da-f]+)|([\da-f]+) ?h)$/i.exec(part) ?? [];
    const hex = prefixed ?? suffixed ?? (/hex|\(h\)/i.test(heading) ? part.replace(/^(\w\w) (\w\w)$/, '$1$2') : '');
    if (/^[\da-f]+$/i.test(hex)) return { value: Number.parseInt(hex, 16), digits: 0 };
    if (hex) throw new BadRow(`the address "${text}" is not hexadecimal`);
    // If this one is hexadecimal then so are its neighbours without a letter, so leaving out the row would not do.
    if (mayHideHex && /^(0(?!00)\d{3}|(?=.*\d)(?=.*[a-f])[\da-f]{2,4})$/i.test(part) && !/dec/i.test(heading)) {
      const fix = `change the heading to "${heading} (hex)" or "${heading} (dec)"`;
      throw new InvalidInput(`${at}: the address "${text}" may be hexadecimal; ${fix}`);
    }
    const value = readWhole('address', part, at, reading);
    return { value, digits: /^\d+$/.test(part) ? part.length : String(value).length };
  };
  const [, from = text, to] = /^(\w[^-]*?) ?(?:-|\.{2,3}|…|~|\/|, | to ) ?(\w.*)$/i.exec(text) ?? [];
  const start = one(from);
  if (to === undefined) return { text, ...start };
  const registers = one(to).value - start.value + 1;
  if (registers < 1) throw new BadRow(`the range "${text}" ends before it starts`);
  return { text, ...start, registers };
}
