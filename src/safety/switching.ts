import { MINUTE } from '../core/duration.ts';
import type { PointId } from '../core/point.ts';
import type { Finding, Write } from '../core/proposal.ts';
import { listSome } from '../core/text.ts';
import type { WiredSwitch, Wiring } from '../core/wiring.ts';
import { type FaultMemory, faultedBuses, isBehind, NO_FAULT } from './faults.ts';
import { flag, hasSource, partsOf } from './reach.ts';
import { type Situation, stateOf } from './situation.ts';

/** A switch may still be moving this long after it has taken a command on another point than its state. */
const TRAVEL_MS = MINUTE;

type Scene = { situation: Situation; id: string; wiring: Wiring; memory: FaultMemory; writes: readonly Write[] };
type Refusal = Omit<Finding, 'point'>;

/** What forbids these writes on the site's networks. Their closes all count, and their opens do not. */
export function switchingBreach(situation: Situation, writes: readonly Write[]): Finding | undefined {
  for (const { point } of writes.filter(({ value }) => value)) {
    for (const [id, wiring] of situation.policy.networks ?? []) {
      const scene = { situation, id, wiring, memory: situation.faults?.get(id) ?? NO_FAULT, writes };
      for (const own of wiring.switches) {
        const refusal =
          (own.command === point && closing(scene, own)) || (own.earthSwitch === point && earthing(scene, own));
        if (refusal) return { ...refusal, point };
      }
    }
  }
  return undefined;
}

function isSent({ situation, writes }: Scene, point: PointId): boolean {
  const { flight, unconfirmed } = stateOf(situation, point);
  return [flight?.value, ...unconfirmed].some(Boolean) || writes.some((write) => write.point === point && write.value);
}

function mayBeClosed(scene: Scene, { state, command }: WiredSwitch): boolean {
  const { snapshot } = scene.situation;
  const { confirmed } = stateOf(scene.situation, command);
  const isMoving = state !== command && confirmed?.value && snapshot.now.mono - confirmed.at < TRAVEL_MS;
  return flag(snapshot, state) !== false || Boolean(isMoving) || isSent(scene, command);
}

function closing(scene: Scene, own: WiredSwitch): Refusal | undefined {
  const { situation, id, wiring, memory } = scene;
  const { snapshot } = situation;
  const refuse = (rule: string, why: string): Refusal => ({ rule, message: `${own.name} may not close: ${why}` });
  if (flag(snapshot, own.state) === undefined) return refuse('unknown_state', `${own.state} has no fresh reading`);

  const closed = wiring.switches.filter((other) => other !== own && mayBeClosed(scene, other));
  const sides = [own.from, own.to].map(partsOf(wiring, closed));
  const dead = sides.filter((side) => !hasSource(wiring, side));
  const isJoined = (bus: number): boolean => sides.some((side) => side.has(bus));
  const doubted = closed.filter(({ state, from }) => isJoined(from) && !flag(snapshot, state)).map(({ name }) => name);
  const caveat = doubted.length > 0 ? `, counting as closed ${listSome(doubted)}, not known to be open` : '';
  if (sides[0] === sides[1]) return refuse('loop', `it would make a loop${caveat}`);
  if (dead.length === 0) return refuse('loop', `it would join two sources${caveat}`);

  const faulted = faultedBuses(memory).filter(isJoined).map(String);
  if (faulted.length > 0) {
    const advice = `once it is repaired, run "gridwarden fault clear ${id}"`;
    return refuse('faulted', `it would feed the fault at bus ${listSome(faulted)}${caveat}; ${advice}`);
  }
  for (const { to, earthSwitch: earth } of wiring.switches) {
    if (earth === undefined || !isJoined(to) || (flag(snapshot, earth) === false && !isSent(scene, earth))) continue;
    return refuse('earthed', `it would feed bus ${to}, and ${earth} is not known to be open${caveat}`);
  }
  const unread = wiring.switches.find(
    (other) =>
      other.faultIndicator !== undefined &&
      dead.some((side) => side.has(other.from) || side.has(other.to)) &&
      (flag(snapshot, other.faultIndicator) === undefined || isBehind(memory, snapshot, other)),
  );
  return unread && refuse('unknown_state', `${unread.faultIndicator} has no fresh reading, and might show a fault`);
}

function earthing(scene: Scene, { to }: WiredSwitch): Refusal | undefined {
  const { wiring } = scene;
  const closed = wiring.switches.filter((other) => mayBeClosed(scene, other));
  if (!hasSource(wiring, partsOf(wiring, closed)(to))) return undefined;
  return {
    rule: 'earthed',
    message: `bus ${to} may not be earthed, as it is not known to be cut off from every source`,
  };
}
