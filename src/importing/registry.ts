import { InvalidInput } from '../core/errors.ts';
import { listSome } from '../core/text.ts';
import { isRegistry } from './columns.ts';
import { type Entry, type RegisterList, readEntries } from './entries.ts';
import type { Reading } from './reading.ts';

/** modbus_tk's registry picks registers from the map by name, and its own cells win over the map's. */
export async function selectByRegistry(map: RegisterList, file: string, reading: Reading): Promise<Entry[]> {
  const registry = await readEntries(file, reading);
  if (!isRegistry(registry.header.cells) || registry.entries.some(({ addresses }) => addresses.length > 0)) {
    throw new InvalidInput(
      `${registry.header.at}: a registry file has the columns "Volttron Point Name" and "Register Name", and no address`,
    );
  }
  if (registry.entries.length === 0) throw new InvalidInput(`${registry.header.at}: this registry selects no points`);
  const byName = Map.groupBy(map.entries, ({ cells }) => cells.name?.text);
  const wanted = new Set(registry.entries.map(({ cells }) => cells.name?.text));
  const rest = map.entries.filter(({ cells }) => !wanted.has(cells.name?.text));
  const names = rest.map(({ cells, at }) => cells.name?.text ?? at);
  if (rest.length > 0) reading.notes.add(`${file} does not select ${listSome(names, 20)}`);

  return registry.entries.map((pick) => {
    const name = pick.cells.name?.text;
    const [found, again] = name === undefined ? [] : (byName.get(name) ?? []);
    if (!found) return { ...pick, fault: `the map has no register "${name ?? ''}"` };
    if (again) return { ...pick, fault: `the map has "${name}" twice, at ${found.at} and ${again.at}` };
    return pick.fault ? pick : { ...found, cells: { ...found.cells, ...pick.cells } };
  });
}
