import { holdsBits, type Table } from '../../drivers/modbus/points/layout.ts';
import type { Dialect, Role } from './columns.ts';
import type { Entry } from './entries.ts';
import type { Format } from './formats.ts';
import { BadRow, type Reading } from './reading.ts';
import { readAccess, readFunctions, readTable } from './tables.ts';

/** `writes` are the write functions that the row lists. */
export type Access = { table: Table; writable: boolean; writes: number[] };

type Row = { entry: Entry; format: Format; stated: Table | undefined; dialect: Dialect };

/** The classic driver takes any word but "true" for false, so a "yes" there was never read as it was meant. */
export function isSet({ cells }: Entry, role: Role, dialect: Dialect): boolean {
  const { heading, text } = cells[role] ?? { text: 'false' };
  if ((dialect === 'volttron' ? /^true$/i : /^(true|yes|[ty1x])$/i).test(text)) return true;
  if (/^(false|no|[fn0])$/i.test(text)) return false;
  throw new BadRow(`"${heading}" is "${text}"; write TRUE or FALSE`);
}

/** The table that a row's own cells name. They have to agree, and so has the prefix of its address. */
export function statedTable({ cells }: Entry, prefixed: Table | undefined): Table | undefined {
  const [stated, other] = new Set(
    [
      cells.table && readTable(cells.table.text),
      cells.function && readFunctions(cells.function.text).table,
      /^coil$/i.test(cells.type?.text ?? '') ? ('coil' as const) : undefined,
      prefixed,
    ].filter((table) => table !== undefined),
  );
  if (other) throw new BadRow(`one cell puts it in the ${stated} table, and another in the ${other} table`);
  return stated;
}

/** Which table a row lies in, and whether it may be written. */
export function readTableAndAccess({ entry, format, stated, dialect }: Row, reading: Reading): Access {
  const { at, cells } = entry;
  const writes = cells.function ? readFunctions(cells.function.text).writes : [];
  const flagged = cells.writable ? isSet(entry, 'writable', dialect) : writes.length > 0;
  const writable = cells.access ? readAccess(cells.access.text) : flagged;
  const isBool = format.type === 'bool';

  function unstated(): Table {
    if (dialect !== 'table') {
      const chosen = dialect === 'modbus_tk' && !writable && !isBool ? reading.given('table') : undefined;
      if (chosen) return chosen;
      reading.notes.add(
        'as in VOLTTRON, Writable chose the table: TRUE is holding or coil, FALSE is input or discrete',
      );
      return isBool ? (writable ? 'coil' : 'discrete') : writable ? 'holding' : 'input';
    }
    if (entry.section) {
      reading.notes.add(`rows under a title that names the ${entry.section} table were put there`);
      return entry.section;
    }
    if (writable && !isBool) return 'holding';
    const options = isBool ? 'coil, discrete, holding or input' : 'holding (function 3) or --table input (function 4)';
    const question = `nothing says which table holds "${cells.name?.text}"; give --table ${options}`;
    return reading.ask('table', at, question) ?? 'holding';
  }

  const table = stated ?? unstated();
  // modbus_tk itself never writes to the two read-only tables, whatever Writable says.
  const readOnly = dialect === 'modbus_tk' && table !== (holdsBits(table) ? 'coil' : 'holding');
  return { table, writable: writable && !readOnly, writes: dialect === 'volttron' && !isBool ? [16] : writes };
}
