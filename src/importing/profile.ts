import { basename } from 'node:path';
import { isInteger, widthOf } from '../../drivers/modbus/points/layout.ts';
import { InvalidInput } from '../core/errors.ts';
import { listSome, plural, printable } from '../core/text.ts';
import { addressing } from './addresses.ts';
import { isRegistry, plainHeading } from './columns.ts';
import { type Entry, type RegisterList, readEntries } from './entries.ts';
import { pointName, uniqueNames } from './names.ts';
import { type ImportedPoint, readPoint, type Source } from './point.ts';
import { type Answers, BadRow, Reading } from './reading.ts';
import { selectByRegistry } from './registry.ts';

const MAX_ROWS_SHOWN = 20;
const DIALECTS = { volttron: 'VOLTTRON registry', modbus_tk: 'VOLTTRON modbus_tk map', table: 'register table' };

export type ImportOptions = Answers & { registry?: string; skipBadRows?: boolean };

export type Imported = {
  profile: { driver: 'modbus'; description: string; source: string; points: Record<string, ImportedPoint> };
  /** What the file says of each point, by the point's name. */
  remarks: Map<string, string>;
  notes: string[];
  leftOut: string[];
};

type Found = { entry: Entry; title: string; name: string; point: ImportedPoint };

/** Throws `InvalidInput` where the file is ambiguous, or has a row that cannot be imported exactly. */
export async function importProfile(file: string, options: ImportOptions = {}): Promise<Imported> {
  const { registry, skipBadRows, ...answers } = options;
  const reading = new Reading(answers);
  const list = await readEntries(file, reading);
  requireColumns(list);
  const entries = registry === undefined ? list.entries : await selectByRegistry(list, registry, reading);
  const registers = Map.groupBy(list.entries, ({ cells }) => cells.name?.text);
  const locate = addressing(list, reading);
  const { found, leftOut } = readPoints(entries, { dialect: list.dialect, reading, locate, registers });

  if (reading.questions.size > 0) throw new InvalidInput([...reading.questions.values()].join('\n'));
  if (found.length === 0 || (leftOut.length > 0 && !skipBadRows)) {
    const advice =
      found.length === 0
        ? 'no row can be imported'
        : `${plural(leftOut.length, 'row')} cannot be imported exactly; mend the file, or give --skip-bad-rows`;
    throw new InvalidInput([...leftOut.slice(0, MAX_ROWS_SHOWN), `${file}: ${advice}`].join('\n'));
  }
  noteMissingScales(found, reading);
  for (const flag of reading.unusedFlags())
    reading.notes.add(`${flag} changed nothing: the file does not leave it open`);

  const points: Record<string, ImportedPoint> = {};
  const remarks = new Map<string, string>();
  for (const [index, name] of uniqueNames(found.map(({ name }) => name)).entries()) {
    const { entry, title, name: wanted, point } = found[index] as Found;
    if (name !== wanted) reading.notes.add(`${entry.at}: the name ${wanted} is taken, so "${title}" is ${name}`);
    points[name] = point;
    const said = [title === name ? undefined : title, entry.cells.description?.text];
    remarks.set(name, printable(said.filter(Boolean).join(': ')));
  }
  const files = [file, registry].flatMap((path) => (path === undefined ? [] : printable(basename(path))));
  const description = `Imported from a ${DIALECTS[list.dialect]}`;
  return {
    profile: { driver: 'modbus', description, source: files.join(' with '), points },
    remarks,
    notes: [...reading.notes],
    leftOut: leftOut.map(printable),
  };
}

function requireColumns({ header, entries, dialect }: RegisterList): void {
  if (dialect === 'volttron' && !header.cells.map(plainHeading).includes('writable'))
    throw new InvalidInput(`${header.at}: the column "Writable" is missing, and in VOLTTRON it chooses the table`);
  if (entries.length === 0) throw new InvalidInput(`${header.at}: no registers follow this header`);
  if (entries.some(({ addresses }) => addresses.length > 0)) return;
  const cause = isRegistry(header.cells)
    ? 'this modbus_tk registry has no addresses; import its map file, and give this one as --registry'
    : 'no column under this header holds addresses';
  throw new InvalidInput(`${header.at}: ${cause}`);
}

function readPoints(entries: Entry[], source: Source): { found: Found[]; leftOut: string[] } {
  const found: Found[] = [];
  const leftOut: string[] = [];
  const claim = overlapCheck(source.reading);
  for (const entry of entries) {
    const title = (entry.cells.point ?? entry.cells.name)?.text;
    try {
      if (title === undefined) throw new BadRow('it has no name');
      const row = { entry, title, name: pointName(title), point: readPoint(entry, source) };
      claim(row);
      found.push(row);
    } catch (error) {
      if (!(error instanceof BadRow)) throw error;
      leftOut.push(`${entry.at}: ${title === undefined ? '' : `${title}: `}${error.message}`);
    }
  }
  return { found, leftOut };
}

/** A manual may give a scale only in its prose, and a spreadsheet saves a merged cell in its first row alone. */
function noteMissingScales(found: Found[], { notes }: Reading): void {
  const scaleOf = ({ entry: { cells } }: Found): unknown => cells.scale ?? cells.multiplier ?? cells.divisor;
  const bare = found.filter(
    (row) => isInteger(row.point.type) && !row.point.scale && !scaleOf(row) && !row.entry.cells.transform,
  );
  for (const { entry, title } of bare) {
    const text = `${title} ${entry.cells.description?.text ?? ''}`;
    const [hint] = /(?:\bx|[×*/÷]) ?10+\b|\b0[.,]0*1\b|tenths|hundredths/i.exec(text) ?? [];
    if (hint) notes.add(`${entry.at}: "${title}" has no scale, but its text says "${hint}"`);
  }
  const titles = bare.map(({ title }) => title);
  if (titles.length > 0 && found.some(scaleOf))
    notes.add(`an empty scale left these unscaled: ${listSome(titles, 20)}`);
}

/** Rows that share a register often have a wrong type or address, and two writable ones are never allowed. */
function overlapCheck(reading: Reading): (row: Found) => void {
  const owners = new Map<string, Found>();
  return (row) => {
    const { entry, title, point } = row;
    const keys = Array.from({ length: widthOf(point) }, (_, index) => `${point.table} ${point.address + index}`);
    const others = keys.flatMap((key) => owners.get(key) ?? []);
    const writer = point.writable && others.find((other) => other.point.writable);
    if (writer) throw new BadRow(`it overlaps "${writer.title}" at ${writer.entry.at}, and both are writable`);
    const [other] = others;
    if (other && point.bit === undefined && other.point.bit === undefined)
      reading.notes.add(`${entry.at}: "${title}" overlaps "${other.title}"; check the address and type of both`);
    for (const key of keys) if (!owners.get(key)?.point.writable) owners.set(key, row);
  };
}
