import { InvalidInput } from '../../core/errors.ts';
import { type CaseTables, type Row, readTables } from './case-tables.ts';
import type { Branch, Bus, Cost, Generator, Network } from './network.ts';
import { CaseFault } from './statements.ts';

export const MAX_CASE_MB = 32;

const BUS_TYPES = [undefined, 'pq', 'pv', 'reference', 'isolated'] as const;
/** Fields that change what MATPOWER works out, or can be made to. */
const UNMODELLED = { dcline: 'DC lines', A: 'extra constraints', N: 'extra costs', 'if.map': 'interface limits' };

type BusIndex = (id: number, line: number) => number;

/** Reads a MATPOWER case of format version 2. It throws `InvalidInput`, with `name` and the line. */
export function readCase({ name, bytes }: { name: string; bytes: Uint8Array }): Network {
  try {
    if (bytes.length > MAX_CASE_MB * 1e6) throw new CaseFault(undefined, `it is over the limit of ${MAX_CASE_MB} MB`);
    // Only comments and names hold other than ASCII, so a file in a legacy encoding reads as well.
    const source = new TextDecoder().decode(bytes);
    if (source.includes('\0')) throw new CaseFault(undefined, 'it is not UTF-8 text; save it as a plain .m file');
    return toNetwork(readTables(source));
  } catch (error) {
    if (!(error instanceof CaseFault)) throw error;
    throw new InvalidInput(`${name}${error.line === undefined ? '' : `:${error.line}`}: ${error.message}`);
  }
}

function toNetwork({ baseMva, tables, others }: CaseTables): Network {
  function table(name: string): Row[] {
    const rows = tables.get(name);
    if (!rows) throw new CaseFault(undefined, `it has no mpc.${name}`);
    return rows;
  }
  if (!(baseMva && baseMva > 0 && baseMva < Infinity))
    throw new CaseFault(undefined, 'it needs an mpc.baseMVA above 0');

  const indices = new Map<number, number>();
  const names = others.get('bus_name')?.flatMap(({ text }) => text.match(/'(?:[^']|'')*'|"[^"]*"/g) ?? []);
  const buses = table('bus').map((row, index, rows) => {
    const bus = toBus(row);
    const earlier = indices.get(bus.id);
    if (earlier !== undefined) throw new CaseFault(row.line, `bus ${bus.id} is already on line ${rows[earlier]!.line}`);
    indices.set(bus.id, index);
    if (names?.length === rows.length) bus.name = names[index]!.slice(1, -1).replaceAll("''", "'").trim();
    return bus;
  });
  if (!buses.some(({ type }) => type === 'reference')) {
    throw new CaseFault(undefined, 'it has no reference bus; give the bus of the source type 3');
  }
  const indexOf: BusIndex = (id, line) => {
    const index = indices.get(id);
    if (index === undefined) throw new CaseFault(line, `there is no bus ${id} in mpc.bus`);
    return index;
  };

  const generators = table('gen').map((row) => toGenerator(row, indexOf));
  const warnings = Object.entries(UNMODELLED)
    .filter(([field]) => others.get(field)?.length)
    .map(([field, what]) => `the case's ${what} (mpc.${field}) are not modelled`);
  const costs = tables.get('gencost') ?? [];
  if ([0, generators.length, 2 * generators.length].includes(costs.length)) {
    for (const [index, row] of costs.entries())
      generators[index % generators.length]![index < generators.length ? 'cost' : 'reactiveCost'] = toCost(row);
  } else warnings.push(`mpc.gencost has ${costs.length} rows and mpc.gen ${generators.length}, so no cost is known`);
  return { baseMva, buses, branches: table('branch').map((row) => toBranch(row, indexOf)), generators, warnings };
}

function needFinite({ line, cells }: Row, columns: number[]): void {
  const column = columns.find((index) => !Number.isFinite(cells[index]));
  if (column !== undefined) throw new CaseFault(line, `column ${column + 1} must be finite`);
}

function toBus(row: Row): Bus {
  needFinite(row, [2, 3, 4, 5, 7, 8, 9]);
  const [id = 0, code = 0, loadMw = 0, loadMvar = 0, shuntMw = 0, shuntMvar = 0] = row.cells;
  const [vmPu = 1, vaDeg = 0, baseKv = 0, , vmMaxPu = 0, vmMinPu = 0] = row.cells.slice(7);
  const type = BUS_TYPES[code];
  if (!Number.isSafeInteger(id) || id < 0) throw new CaseFault(row.line, `a bus needs a whole number, not ${id}`);
  if (!type) throw new CaseFault(row.line, `bus ${id} has the type ${code}; the types are 1 to 4`);
  return { id, type, loadMw, loadMvar, shuntMw, shuntMvar, vmPu, vaDeg, baseKv, vmMinPu, vmMaxPu: vmMaxPu || Infinity };
}

function toBranch(row: Row, indexOf: BusIndex): Branch {
  needFinite(row, [2, 3, 4, 8, 9]);
  const [from = 0, to = 0, r = 0, x = 0, b = 0, rating = 0, , , tap = 0, shiftDeg = 0, status = 0] = row.cells;
  const [min = 0, max = 0] = row.cells.slice(11);
  if (from === to) throw new CaseFault(row.line, `this branch joins bus ${from} to itself`);
  if (tap < 0 || rating < 0) throw new CaseFault(row.line, "a branch's ratio and rating cannot be negative");
  const isFree = min === 0 && max === 0;
  return {
    from: indexOf(from, row.line),
    to: indexOf(to, row.line),
    r,
    x,
    b,
    tap: tap || 1,
    shiftDeg,
    closed: status > 0,
    ratingMva: rating || Infinity,
    angleMinDeg: isFree || min <= -360 ? -Infinity : min,
    angleMaxDeg: isFree || max >= 360 ? Infinity : max,
  };
}

function toGenerator(row: Row, indexOf: BusIndex): Generator {
  needFinite(row, [1, 2, 5]);
  const [id = 0, pMw = 0, qMvar = 0, qMaxMvar = 0, qMinMvar = 0, vmPu = 0, , status = 0] = row.cells;
  const [pMaxMw = 0, pMinMw = 0] = row.cells.slice(8);
  if (status > 0 && vmPu <= 0) throw new CaseFault(row.line, "a generator's voltage, column 6, must be above 0");
  return { bus: indexOf(id, row.line), inService: status > 0, pMw, qMvar, vmPu, pMinMw, pMaxMw, qMinMvar, qMaxMvar };
}

function toCost({ line, cells }: Row): Cost {
  const [model, , , count = 0] = cells;
  if (model !== 1 && model !== 2) throw new CaseFault(line, `a cost's model is 1 or 2, not ${model}`);
  const needed = model === 1 ? 2 * count : count;
  const values = cells.slice(4, 4 + needed);
  if (!Number.isInteger(count) || values.length !== needed || !values.every(Number.isFinite)) {
    throw new CaseFault(line, `this cost needs ${needed} finite numbers after its fourth column`);
  }
  if (model === 2) return { kind: 'polynomial', coefficients: values.reverse() };
  const points = Array.from({ length: count }, (_, k) => ({ output: values[2 * k]!, cost: values[2 * k + 1]! }));
  if (count < 2 || points.some(({ output }, k) => k > 0 && output <= points[k - 1]!.output)) {
    throw new CaseFault(line, 'a piecewise cost needs two points or more, in order of rising output');
  }
  return { kind: 'piecewise', points };
}
