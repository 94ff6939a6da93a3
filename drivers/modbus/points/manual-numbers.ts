import type { Table } from './layout.ts';

const TABLE_DIGITS: Record<Table, number> = { coil: 0, discrete: 1, input: 3, holding: 4 };
const PER_DIGIT = 10_000;

/** A wire address as most manuals print it: counted from 1, behind its table's digit. */
export function manualNumber(table: Table, address: number): string {
  return `${TABLE_DIGITS[table]}${String(address + 1).padStart(4, '0')}`;
}

/** What to say of an address that may be a manual's number, such as 40001. Some devices do have such addresses. */
export function manualNumberHint(table: Table, address: number): string | undefined {
  const register = address - TABLE_DIGITS[table] * PER_DIGIT;
  if (table === 'coil' || register < 1 || register >= PER_DIGIT) return undefined;
  return `a manual's ${address} is usually ${table} address ${register - 1}`;
}
