import type { Snapshot } from '../core/sample.ts';
import type { Shown, WiredSwitch, Wiring } from '../core/wiring.ts';
import { flag, hasSource, partsOf } from './reach.ts';

/**
 * What a network's fault indicators have shown. They may reset at any time, so only a person makes it forget a fault.
 * Switches go by name and buses by number. This is a stored format.
 */
export type FaultMemory = {
  /** As last known. */
  lit: string[];
  open: string[];
  /** The indicators of the latest fault, which arrive one by one. The next close of any switch ends the list. */
  passed: string[];
  blind: string[];
  /** The buses that `passed` points at, and those of the faults before. */
  latest: number[];
  earlier: number[];
  /** How things stood when the last indicator lit. */
  shown?: Shown;
  /** That moment in monotonic time. A restart makes every reading newer, and drops it. */
  since?: number;
};

export const NO_FAULT: FaultMemory = { lit: [], open: [], passed: [], blind: [], latest: [], earlier: [] };

export function faultedBuses({ earlier, latest }: FaultMemory): number[] {
  return [...new Set([...earlier, ...latest])].sort((a, b) => a - b);
}

/** An indicator that is still lit tells of no new fault. */
export function cleared({ lit, open }: FaultMemory): FaultMemory {
  return { ...NO_FAULT, lit, open };
}

/** Whether a switch has a fresh reading of its indicator from before the last one lit, which says nothing yet. */
export function isBehind({ since = -Infinity }: FaultMemory, snapshot: Snapshot, own: WiredSwitch): boolean {
  const point = own.faultIndicator;
  return point !== undefined && flag(snapshot, point) === false && snapshot.sample(point).at.mono < since;
}

/** Takes in the readings as they now stand. */
export function faultsSeen(wiring: Wiring, before: FaultMemory, snapshot: Snapshot): FaultMemory {
  const names = (has: (own: WiredSwitch) => boolean): string[] => wiring.switches.filter(has).map(({ name }) => name);
  const [wasLit, wasOpen] = [new Set(before.lit), new Set(before.open)];
  const lit = names(({ name, faultIndicator }) => flag(snapshot, faultIndicator) ?? wasLit.has(name));
  const open = names(({ name, state }) => !(flag(snapshot, state) ?? !wasOpen.has(name)));
  const [isLit, isOpen] = [new Set(lit), new Set(open)];
  const hasClosed = before.open.some((name) => !isOpen.has(name));
  const ended = hasClosed && { passed: [], blind: [], latest: [], earlier: faultedBuses(before) };
  const memory: FaultMemory = { ...before, ...ended, lit, open };

  const risen = wiring.switches.filter(({ name }) => isLit.has(name) && !wasLit.has(name));
  if (risen.length === 0) return memory;
  // One that was lit already, on an open switch, is left over from an earlier fault.
  const counts = (name: string): boolean => isLit.has(name) && !(wasLit.has(name) && isOpen.has(name));
  const passed = names(({ name }) => memory.passed.includes(name) || counts(name));
  const isBlind = ({ name, state, faultIndicator }: WiredSwitch): boolean =>
    memory.blind.includes(name) || (flag(snapshot, faultIndicator) === undefined && flag(snapshot, state) !== false);
  const blind = names((own) => !passed.includes(own.name) && isBlind(own));
  const since = Math.max(...risen.map(({ faultIndicator }) => snapshot.sample(faultIndicator as string).at.mono));
  const shown = { at: snapshot.now.wall, lit: passed, blind, open };
  return { ...memory, passed, blind, latest: deadEnds(wiring, passed, blind), shown, since };
}

/** The parts that fault current went into and did not come out of. */
function deadEnds(wiring: Wiring, passed: string[], blind: string[]): number[] {
  const named = (list: string[]): WiredSwitch[] => wiring.switches.filter(({ name }) => list.includes(name));
  const ends = named(passed)
    .flatMap(({ from, to }) => [from, to])
    .map(partsOf(wiring, named(blind)));
  return ends
    .filter((part) => ends.indexOf(part) === ends.lastIndexOf(part) && !hasSource(wiring, part))
    .flatMap((part) => [...part]);
}
