import {
  holdsBits,
  type Layout,
  MAX_REGISTERS,
  type Order,
  spanOf,
  widthOf,
} from '../../drivers/modbus/points/layout.ts';
import { pointSettings } from '../../drivers/modbus/points/point-settings.ts';
import { InvalidInput } from '../core/errors.ts';
import { isSet, readTableAndAccess, statedTable } from './access.ts';
import type { Place } from './addresses.ts';
import type { Dialect } from './columns.ts';
import type { Entry } from './entries.ts';
import { type Format, readFormat, readOrder, wordsReversed } from './formats.ts';
import { readWhole } from './numbers.ts';
import { BadRow, type Reading } from './reading.ts';
import { readMeasure } from './scales.ts';
import { readTransform, type Transform } from './transforms.ts';

/** A point as a profile's file has it. */
export type ImportedPoint = Omit<Layout, 'invalid'> & {
  unit?: string;
  invalid?: string[];
  writable?: true;
  write_function?: number;
};

export type Source = {
  dialect: Dialect;
  reading: Reading;
  locate(entry: Entry): Place;
  /** The map's rows by their register's name. */
  registers: ReadonlyMap<string | undefined, Entry[]>;
};

/** Throws `BadRow` for a row that no point is exactly equal to. */
export function readPoint(entry: Entry, source: Source): ImportedPoint {
  const { dialect, reading } = source;
  const { at, cells } = entry;
  if (entry.fault) throw new BadRow(entry.fault);
  const place = source.locate(entry);
  const stated = statedTable(entry, place.table);
  const known = stated ?? entry.section;
  const typeText = cells.type?.text ?? (cells.bit || (known && holdsBits(known)) ? 'bool' : undefined);
  if (typeText === undefined) throw new BadRow('it has no type');
  const format = readFormat(typeText, entry, place.registers, reading);
  if (dialect === 'volttron' && !/^(bool$|[<>!])/i.test(typeText))
    throw new BadRow(`the type "${typeText}" is neither BOOL nor a format with its order, such as >f`);

  const { table, writable, writes } = readTableAndAccess({ entry, format, stated, dialect }, reading);
  const { scale, factor, mod10k } = cells.transform ? readTransform(cells.transform.text, format) : ({} as Transform);
  const measure = readMeasure(entry, format.type !== 'bool' && format.type !== 'string', reading);
  const order = holdsBits(table) ? 'ABCD' : orderOf(entry, format, source);
  const point: ImportedPoint = {
    table,
    address: place.address,
    type: mod10k ? 'mod10k' : format.type,
    registers: mod10k ? widthOf(format) : format.registers,
    bit: holdsBits(table) ? undefined : bitOf(entry, format, reading),
    order: mod10k?.lowFirst ? wordsReversed(order) : order,
    scale: scale ?? measure.scale,
    offset: measure.offset,
    unit: measure.unit,
    invalid: cells.invalid && patterns(cells.invalid.text),
  };
  if (point.order === 'ABCD') point.order = undefined;
  if (factor) point[factor.key] = factorAddress(factor.register, point, source);

  if (writable && (factor || mod10k || format.type === 'string' || point.bit !== undefined)) {
    reading.notes.add(`${at}: imported read-only, since a profile cannot write this kind of value`);
  } else if (writable) {
    point.writable = true;
    if (writes.length === 1 && (widthOf(point) === 1 || writes[0] !== 16)) point.write_function = writes[0];
  }
  return checked(point);
}

function checked(point: ImportedPoint): ImportedPoint {
  const [issue] = pointSettings.safeParse(point).error?.issues ?? [];
  if (issue) throw new BadRow(`${issue.path.join('.')}: ${issue.message}`);
  const { start, end } = spanOf({ ...point, invalid: undefined });
  if (end - start > MAX_REGISTERS) throw new BadRow('it lies too far from its scale register for one read to get both');
  return Object.fromEntries(Object.entries(point).filter(([, value]) => value !== undefined)) as ImportedPoint;
}

function orderOf(entry: Entry, format: Format, { dialect, reading }: Source): Order {
  const { at, cells } = entry;
  const mixed = isSet(entry, 'mixed', dialect);
  const column = cells.order && readOrder(cells.order.text);
  if (format.order && column && format.order !== column)
    throw new BadRow(`its type has the order ${format.order}, and "${cells.order?.heading}" says ${column}`);
  const stated = format.order ?? column;
  const swapsBytes = (order: Order | undefined): boolean => order === 'BADC' || order === 'DCBA';

  if (format.type === 'string') {
    if (mixed || format.order === 'CDAB') throw new BadRow('a string cannot have its registers reversed');
    return swapsBytes(stated) ? 'BADC' : 'ABCD';
  }
  if (widthOf(format) === 1) {
    // modbus_tk's `endian` holds for single registers too. A manual's word order does not.
    return swapsBytes(stated ?? (dialect === 'modbus_tk' ? reading.given('order') : undefined)) ? 'BADC' : 'ABCD';
  }
  const options =
    dialect === 'modbus_tk'
      ? "ABCD where VOLTTRON's `endian` is big or not set, or --order DCBA where it is little"
      : 'ABCD (high word first), CDAB (low word first), BADC or DCBA';
  const question = `the order of the ${widthOf(format)} registers of this "${cells.type?.text}" is open; give --order ${options}`;
  const order = stated ?? reading.ask('order', at, question) ?? 'DCBA';
  if (!stated && cells.order && order !== 'CDAB' && order !== 'DCBA')
    throw new BadRow(`"${cells.order.text}" is CDAB or DCBA, and --order says ${order}`);
  if (mixed && order !== 'ABCD' && order !== 'DCBA')
    throw new BadRow(`"${cells.mixed?.heading}" reverses the words already; give --order ABCD or DCBA`);
  return mixed ? wordsReversed(order) : order;
}

function bitOf({ at, cells, addresses }: Entry, { type }: Format, reading: Reading): number | undefined {
  if (!cells.bit) {
    const hinted = /^bit$/i.test(cells.type?.text ?? '') || addresses.some(({ text }) => /[.,]\d\d?$/.test(text));
    if (type === 'bool' && hinted) throw new BadRow('a bit of a register needs its number, in a column named Bit');
    return undefined;
  }
  const bit = readWhole('bit', cells.bit.text, at, reading);
  // If the file counts its bits from 1, every other row is off by one too.
  if (bit > 15)
    throw new InvalidInput(`${at}: "${cells.bit.heading}" is ${bit}; number a register's bits from 0 to 15`);
  if (type !== 'bool') throw new BadRow(`it has both a bit and the type ${type}; one bit is a bool`);
  return bit;
}

function patterns(text: string): string[] {
  const list = text.split(/[ ,;/]+/);
  if (list.every((pattern) => /^0x[\da-f]+$/i.test(pattern))) return list;
  throw new BadRow(`the invalid value "${text}" is not a bit pattern such as 0x8000`);
}

function factorAddress(name: string, point: ImportedPoint, source: Source): number {
  const [entry, again] = source.registers.get(name) ?? [];
  if (!entry || again) throw new BadRow(`the map has ${entry ? 'more than one' : 'no'} scale register "${name}"`);
  const factor = entry.cells.transform ? undefined : readPoint(entry, source);
  if (factor?.table === point.table && factor.type.endsWith('int16') && !factor.order && !factor.scale)
    return factor.address;
  throw new BadRow(`its scale register "${name}" is not a plain int16 or uint16 in the same table`);
}
