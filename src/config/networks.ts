import { resolve } from 'node:path';
import { z } from 'zod';
import { InvalidInput, messageOf } from '../core/errors.ts';
import type { Point } from '../core/point.ts';
import { named } from '../core/schema.ts';
import type { Problem } from '../core/suggest.ts';
import { conversion } from '../core/units.ts';
import type { Sensor, SiteNetwork } from '../grid/network/live.ts';
import { MAX_CASE_MB, readCase } from '../grid/network/matpower.ts';
import type { Network } from '../grid/network/network.ts';
import { readUsersFile } from '../host/read-file.ts';
import { type Fault, faultsAt, type Points, unknownPoint } from './conditions.ts';

const UNITS = { voltage: 'kV', power: 'MW', reactive_power: 'Mvar', current: 'kA', setpoint: 'MW' };
const POWERS = ['power', 'reactive_power'] as const;

const point = z.string().optional();
const row = z.int().min(1);
const powers = {
  power: point.describe('the point of the active power, in all three phases'),
  reactive_power: point.describe('the point of the reactive power'),
};

export const networkSchema = z.strictObject({
  case: z.string().min(1).describe('a MATPOWER file, read at a start and at a reload'),
  switches: named(
    z.strictObject({
      branch: row.describe("its branch's row in the case, from 1"),
      state: z.string().describe('the point that is true or 1 while it is closed'),
      command: point.describe('the point that works it; by default `state`'),
      fault_indicator: point.describe('the point that is true or 1 once fault current has passed'),
      earth_switch: point.describe('the point that is true or 1 while its line is earthed'),
    }),
  )
    .default({})
    .describe('the switches, which the envelope then guards'),
  buses: z
    .record(
      z.string(),
      z.strictObject({ voltage: point.describe('the point of its voltage, line to line, in V, kV or pu'), ...powers }),
    )
    .default({})
    .describe("voltages and loads, by the bus's number in the case"),
  meters: named(
    z.strictObject({
      branch: row.describe('its row in the case, from 1'),
      end: z.enum(['from', 'to']).default('from').describe('the end that is measured'),
      ...powers,
      current: point.describe('the point of the current in one phase'),
    }),
  )
    .default({})
    .describe('what flows into a branch'),
  generators: named(
    z.strictObject({
      row: row.describe('its row in the case, from 1'),
      ...powers,
      running: point.describe('the point that is true or 1 while it runs'),
      setpoint: point.describe('the point that sets its output'),
    }),
  )
    .default({})
    .describe("generators' outputs and controls"),
});

type Entry = z.output<typeof networkSchema>;

/** Paths start at `dir`. */
export function readNetworks(
  entries: Record<string, Entry>,
  points: Points,
  dir: string,
  problems: Problem[],
): Map<string, SiteNetwork> {
  const networks = new Map<string, SiteNetwork>();
  for (const [id, entry] of Object.entries(entries)) {
    const fault = faultsAt(['networks', id], problems);
    const network = openCase(resolve(dir, entry.case), fault);
    if (network) networks.set(id, tie(entry, network, points, fault));
  }
  return networks;
}

function openCase(name: string, fault: Fault): Network | undefined {
  try {
    return readCase({ name, bytes: readUsersFile(name, MAX_CASE_MB) });
  } catch (error) {
    fault(['case'], error instanceof InvalidInput ? error.message : `${name}: ${messageOf(error)}`);
    return undefined;
  }
}

function tie(entry: Entry, network: Network, points: Points, fault: Fault): SiteNetwork {
  type Path = [section: string, name: string, key: string];
  function find(id: string | undefined, at: Path): Point | undefined {
    const found = id === undefined ? undefined : points.get(id);
    if (id !== undefined && !found) fault(at, unknownPoint(id, points));
    if (found && !found.writable && ['command', 'setpoint'].includes(at[2])) fault(at, `${id} is not writable`);
    return found;
  }
  function flag(id: string | undefined, at: Path): string | undefined {
    if (find(id, at)?.type === 'string') fault(at, `${id} is text, and must be true or false, or 1 or 0`);
    return id;
  }
  function scaled(id: string | undefined, at: Path, baseKv = 1): { point: string; scale: number } | undefined {
    const found = find(id, at);
    if (!found) return undefined;
    const unit = UNITS[at[2] as keyof typeof UNITS];
    if (unit === 'kV' && found.unit === 'pu') return { point: found.id, scale: 1 };
    const scale = conversion(found.unit ?? '', unit)?.scale;
    if (found.type !== 'number') fault(at, `${id} is not a number`);
    else if (!scale)
      fault(at, `${id} has ${found.unit ? `the unit ${found.unit}` : 'no unit'}; it needs one like ${unit}`);
    else if (baseKv <= 0) fault(at, 'the case gives this bus no baseKV');
    else return { point: found.id, scale: scale / baseKv };
    return undefined;
  }
  const owners = new Map<string, string>();
  function index(row: number, rows: readonly unknown[], at: Path): number {
    const [section, name] = at;
    const owner = owners.get(`${section} ${row}`);
    if (row > rows.length) fault(at, `the case's rows run from 1 to ${rows.length}`);
    else if (owner !== undefined && section !== 'meters') fault(at, `row ${row} is already that of ${owner}`);
    owners.set(`${section} ${row}`, name);
    return row - 1;
  }

  const sensors: Sensor[] = [];
  const switches = Object.entries(entry.switches).map(([name, own]) => ({
    name,
    branch: index(own.branch, network.branches, ['switches', name, 'branch']),
    state: flag(own.state, ['switches', name, 'state']) ?? own.state,
    command: flag(own.command, ['switches', name, 'command']) ?? own.state,
    commandIsNumber: points.get(own.command ?? own.state)?.type === 'number',
    faultIndicator: flag(own.fault_indicator, ['switches', name, 'fault_indicator']),
    earthSwitch: flag(own.earth_switch, ['switches', name, 'earth_switch']),
  }));
  const busIndices = new Map(network.buses.map(({ id }, bus) => [String(id), bus]));
  for (const [id, own] of Object.entries(entry.buses)) {
    const bus = busIndices.get(id);
    if (bus === undefined) {
      fault(['buses', id], `the case has no bus numbered ${id}`);
      continue;
    }
    for (const quantity of ['voltage', ...POWERS] as const) {
      const baseKv = quantity === 'voltage' ? network.buses[bus]?.baseKv : 1;
      const found = scaled(own[quantity], ['buses', id, quantity], baseKv);
      if (found) sensors.push({ ...found, of: 'bus', index: bus, quantity });
    }
  }
  for (const [name, own] of Object.entries(entry.meters)) {
    const branch = index(own.branch, network.branches, ['meters', name, 'branch']);
    for (const quantity of [...POWERS, 'current'] as const) {
      const found = scaled(own[quantity], ['meters', name, quantity]);
      if (found) sensors.push({ ...found, of: 'branch', index: branch, end: own.end, quantity });
    }
  }
  const generators = Object.entries(entry.generators).map(([name, own]) => {
    const generator = index(own.row, network.generators, ['generators', name, 'row']);
    for (const quantity of POWERS) {
      const found = scaled(own[quantity], ['generators', name, quantity]);
      if (found) sensors.push({ ...found, of: 'generator', index: generator, quantity });
    }
    const running = flag(own.running, ['generators', name, 'running']);
    return { name, generator, running, setpoint: scaled(own.setpoint, ['generators', name, 'setpoint']) };
  });
  return { network, switches, generators, sensors };
}
