import type { Table } from '../../drivers/modbus/points/layout.ts';
import { BadRow } from './reading.ts';

const NAMES: [Table, RegExp][] = [
  ['coil', /^((discreteoutput)?coils?(status)?|discreteoutputs?|0x+)$/],
  ['discrete', /^(discretes?(inputs?(contacts)?)?|inputstatus|di|1x+)$/],
  ['input', /^((analog)?inputs?(reg(ister)?s?)?|ir|3x+)$/],
  ['holding', /^((analogoutput)?holdings?(reg(ister)?s?)?|hr|4x+)$/],
];

const READS: Record<number, Table> = { 1: 'coil', 2: 'discrete', 3: 'holding', 4: 'input' };
const WRITES: Record<number, Table> = { 5: 'coil', 15: 'coil', 6: 'holding', 16: 'holding' };

export function tableNamed(text: string): Table | undefined {
  const plain = text.toLowerCase().replace(/\([^()]*\)|[^a-z\d]/g, '');
  return NAMES.find(([, pattern]) => pattern.test(plain))?.[0];
}

/** The table of the rows under a title. `current` is that of the rows above it. */
export function tableOfSection(title: string, current: Table | undefined): Table | undefined {
  const hints = title.match(/input|holding|coil|discrete/gi) ?? [];
  // "Inputs" may be a device's terminals and a coil its heat exchanger, so a mere hint only ends the section above.
  if (hints.length === 0) return /\bf(c|unction)\D{0,9}\d/i.test(title) ? undefined : current;
  const [name] = /\b(?:(?:input|holding) registers?|discrete inputs)\b|^[\W\d]*coils(?= ?\(|$)/i.exec(title) ?? [];
  const alone = hints.length === (/discrete/i.test(name ?? '') ? 2 : 1);
  return name && alone ? tableNamed(name.replace(/^[\W\d]*/, '')) : undefined;
}

/** A bare 3 under "Table" is refused: function 3 reads the holding table, and 3x is the input table. */
export function readTable(text: string): Table {
  const table = tableNamed(text) ?? (/^fc/i.test(text) ? readFunctions(text).table : undefined);
  if (!table) throw new BadRow(`the table "${text}" is none of coil, discrete, input and holding`);
  return table;
}

/** A list such as `3`, `FC04` or `03H/06H/10H`. */
export function readFunctions(text: string): { table: Table; writes: number[] } {
  const named = tableNamed(text);
  if (named) return { table: named, writes: [] };
  const codes = text
    .toLowerCase()
    .replace(/\([^()]*\)|\.0+\b|\b(or|and)\b|fc/g, ' ')
    .split(/[ ,;/&+|]+/)
    .filter(Boolean)
    // There is no function ten, so a bare 10 is sixteen in hexadecimal.
    .map((code) => (/^(0x[\da-f]+|[\da-f]+h|0f|10)$/.test(code) ? Number.parseInt(code, 16) : Number(code)));
  if (codes.some((code) => !READS[code] && !WRITES[code]))
    throw new BadRow(`the function "${text}" is not among 1 to 6, 15 and 16`);
  const tables = new Set(codes.flatMap((code) => READS[code] ?? []));
  // A register that both 3 and 4 read is the same through either.
  const [table] = tables.size === 2 && tables.has('input') && tables.has('holding') ? ['holding' as const] : tables;
  if (!table) throw new BadRow(`the function "${text}" only writes, and a point must be readable`);
  if (codes.some((code) => (READS[code] ?? WRITES[code]) !== table && !(code === 4 && table === 'holding')))
    throw new BadRow(`the functions "${text}" belong to different tables`);
  return { table, writes: codes.filter((code) => WRITES[code]) };
}

/** Whether a cell such as `R` or `R/W` allows writing. */
export function readAccess(text: string): boolean {
  const plain = text.toLowerCase().replace(/[^a-z]/g, '');
  if (/^(r|ro|read(only)?)$/.test(plain)) return false;
  if (/^(rwc?|wr|read(and)?write)$/.test(plain)) return true;
  if (/^(w|wo|write(only)?)$/.test(plain)) throw new BadRow(`"${text}" is write-only, and a point must be readable`);
  throw new BadRow(`the access "${text}" is neither R nor R/W`);
}
