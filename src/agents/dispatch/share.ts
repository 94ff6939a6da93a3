// Shares the present load within what the generators and the envelope allow just now.
import { clamp, rounded, sum } from '../../core/arithmetic.ts';
import { MINUTE } from '../../core/duration.ts';
import type { Write } from '../../core/proposal.ts';
import { meritOrder, type Sharing } from '../../grid/dispatch/merit-order.ts';
import type { RunContext } from '../runtime/agent.ts';
import { measure } from '../runtime/ties.ts';
import type { Generator } from './fleet.ts';

/** A ramp counts the time since the last dispatch, but a long pause must not add up to a jump. */
const RAMP_MINUTES = { first: 1, most: 15 };

type Context = RunContext<unknown>;

export type Shared = Sharing & { writes: Write[]; heldBack: string[] };

/** Of a load beyond their limits, they give what they can. */
export function nearest(units: Generator[], loadMw: number): Sharing {
  const [least, most] = [sum(units.map(({ pMinMw }) => pMinMw)), sum(units.map(({ pMaxMw }) => pMaxMw))];
  return meritOrder(units, clamp(loadMw, least, most));
}

/** A generator that the envelope will not let it move stays where it is, and the others share the rest. */
export function share(generators: Generator[], loadMw: number, lastAt: number | undefined, context: Context): Shared {
  const passed = lastAt === undefined ? RAMP_MINUTES.first : (context.snapshot.now.wall - lastAt) / MINUTE;
  const minutes = clamp(passed, 0, RAMP_MINUTES.most);
  const units = generators.map((own) => reachable(own, minutes, context));
  const isAllowed = (write: Write): boolean => context.objections([write]).length === 0;
  const heldBack = new Map<number, string>();
  for (;;) {
    const sharing = nearest(units, loadMw);
    const writes = units.map((unit, index) => writeOf(unit, sharing.outputsMw[index] ?? Number.NaN));
    const index = writes.findIndex((write, own) => write && !heldBack.has(own) && !isAllowed(write));
    const [unit, refused] = [units[index], writes[index]];
    if (!unit || !refused) {
      // To ask for what a held point already has renews the lease, where the lease is its own.
      const allowed = writes.flatMap((write) => (write && isAllowed(write) ? write : []));
      return { ...sharing, writes: allowed, heldBack: [...heldBack.values()] };
    }
    const nowMw = measure(context.snapshot, unit.setpoint) ?? Number.NaN;
    // A register may round a whole step past its limit, and half of one then passes.
    const halfway = (nowMw + (sharing.outputsMw[index] ?? Number.NaN)) / 2;
    const step = writeOf({ ...unit, pMinMw: halfway, pMaxMw: halfway }, halfway);
    const mw = step && isAllowed(step) ? halfway : nowMw;
    heldBack.set(index, `${unit.name} is held at ${rounded(mw)} MW: ${context.objections([refused])[0]?.message}`);
    units[index] = { ...unit, pMinMw: mw, pMaxMw: mw };
  }
}

function writeOf({ setpoint, pMinMw, pMaxMw }: Generator, mw: number): Write | undefined {
  if (!setpoint) return undefined;
  return { point: setpoint.point, value: rounded(clamp(rounded(mw), pMinMw, pMaxMw) / setpoint.scale, 9) };
}

/** One that is outside its limits, as when it has just started, heads for them as fast as it may. */
function reachable(unit: Generator, minutes: number, { snapshot, latitude }: Context): Generator {
  const { setpoint, rampMwPerMin = Infinity } = unit;
  const nowMw = measure(snapshot, setpoint);
  if (!setpoint || nowMw === undefined) return unit;
  const { min = -Infinity, max = Infinity, maxStep = Infinity } = latitude(setpoint.point) ?? {};
  const reach = Math.min(rampMwPerMin === Infinity ? Infinity : rampMwPerMin * minutes, maxStep * setpoint.scale);
  const within = (mw: number): number =>
    clamp(clamp(mw, nowMw - reach, nowMw + reach), min * setpoint.scale, max * setpoint.scale);
  return { ...unit, pMinMw: within(unit.pMinMw), pMaxMw: within(unit.pMaxMw) };
}
