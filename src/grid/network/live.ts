import type { PointId, Value } from '../../core/point.ts';
import type { Network } from './network.ts';

/** `state` is true while it is closed, and `command` closes it with true. `branch` is an index. */
type Switch = {
  name: string;
  branch: number;
  state: PointId;
  command: PointId;
  /** Whether `command` takes 1 and 0. */
  commandIsNumber?: boolean;
  faultIndicator?: PointId;
  earthSwitch?: PointId;
};

/** `generator` is an index. A setpoint's value times its `scale` is in MW. */
type TiedGenerator = {
  name: string;
  generator: number;
  running?: PointId;
  setpoint?: { point: PointId; scale: number };
};

/** A point's value times `scale` is in pu, MW, Mvar or kA. A flow is counted into its branch. */
export type Sensor = { point: PointId; scale: number } & (
  | { of: 'bus'; index: number; quantity: 'voltage' | 'power' | 'reactive_power' }
  | { of: 'generator'; index: number; quantity: 'power' | 'reactive_power' }
  | { of: 'branch'; index: number; end: 'from' | 'to'; quantity: 'power' | 'reactive_power' | 'current' }
);

/** An entry of the site file's `networks`. A bus's `power` is its load. */
export type SiteNetwork = { network: Network; switches: Switch[]; generators: TiedGenerator[]; sensors: Sensor[] };

/** Each flag is undefined where its point gives no good reading, or where there is no such point. */
export type LiveSwitch = Switch & Record<'closed' | 'sawFault' | 'earthed', boolean | undefined>;

export type LiveNetwork = {
  /** With what is known put in. Where a state is unknown it has the case file's: look at `unknownStates` first. */
  network: Network;
  switches: LiveSwitch[];
  generators: TiedGenerator[];
  readings: (Sensor & { value: number })[];
  /** The sensors that give no good reading. */
  unread: Sensor[];
  /** The switches and generators of which it is not known whether they are in, each as `name (point)`. */
  unknownStates: string[];
};

/** `goodValue` gives undefined for a point that is stale, bad or hidden. */
export function liveNetwork(site: SiteNetwork, goodValue: (point: PointId) => Value | undefined): LiveNetwork {
  function flag(point: PointId | undefined): boolean | undefined {
    const value = point === undefined ? undefined : goodValue(point);
    if (value === 0 || value === 1) return value === 1;
    return typeof value === 'boolean' ? value : undefined;
  }
  const buses = [...site.network.buses];
  const branches = [...site.network.branches];
  const generators = [...site.network.generators];
  const unknownStates: string[] = [];

  const switches = site.switches.map((own) => {
    const closed = flag(own.state);
    if (closed === undefined) unknownStates.push(`${own.name} (${own.state})`);
    else branches[own.branch] = { ...branches[own.branch]!, closed };
    return { ...own, closed, sawFault: flag(own.faultIndicator), earthed: flag(own.earthSwitch) };
  });
  for (const { name, generator, running } of site.generators) {
    const inService = flag(running);
    if (inService !== undefined) generators[generator] = { ...generators[generator]!, inService };
    else if (running !== undefined) unknownStates.push(`${name} (${running})`);
  }

  const readings: LiveNetwork['readings'] = [];
  const unread: Sensor[] = [];
  for (const sensor of site.sensors) {
    const value = goodValue(sensor.point);
    if (typeof value === 'number') readings.push({ ...sensor, value: value * sensor.scale });
    else unread.push(sensor);
  }
  for (const { of, index, quantity, value } of readings) {
    if (quantity === 'voltage') continue;
    const isActive = quantity === 'power';
    if (of === 'bus') buses[index] = { ...buses[index]!, [isActive ? 'loadMw' : 'loadMvar']: value };
    if (of === 'generator') generators[index] = { ...generators[index]!, [isActive ? 'pMw' : 'qMvar']: value };
  }
  const network = { ...site.network, buses, branches, generators };
  return { network, switches, generators: site.generators, readings, unread, unknownStates };
}

/** Every point that `liveNetwork` reads, for an agent to ask for. */
export function pointsOf({ switches, generators, sensors }: SiteNetwork): PointId[] {
  const points = [
    ...switches.flatMap(({ state, faultIndicator, earthSwitch }) => [state, faultIndicator, earthSwitch]),
    ...generators.map(({ running }) => running),
    ...sensors.map(({ point }) => point),
  ];
  return [...new Set(points.filter((point) => point !== undefined))];
}
