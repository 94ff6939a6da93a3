import type { PointId } from './point.ts';

/** Buses go by their numbers in the case file. A switch stands at the `from` end of its branch, and earths the rest. */
export type WiredSwitch = {
  name: string;
  from: number;
  to: number;
  state: PointId;
  command: PointId;
  faultIndicator?: PointId;
  earthSwitch?: PointId;
};

/** What the envelope knows of a network. `links` are the closed branches that have no switch. */
export type Wiring = { sources: number[]; links: { from: number; to: number }[]; switches: WiredSwitch[] };

/** A network's switches, by name, at the wall time of a fault. A `blind` one may have carried it with nothing to show. */
export type Shown = { at: number; lit: string[]; blind: string[]; open: string[] };

/** What the envelope holds as faulted. It `isSettled` once every indicator has been read since the latest fault. */
export type HeldFault = Shown & { buses: number[]; isSettled: boolean };
