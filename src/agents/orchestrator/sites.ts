// Other gateways, through the points of the `gateway` driver.

import { HEADROOM } from '../../building/demand.ts';
import { hundredths } from '../../core/arithmetic.ts';
import { SECOND } from '../../core/duration.ts';
import type { PointId } from '../../core/point.ts';
import { goodNumber } from '../../core/sample.ts';
import type { RunContext } from '../runtime/agent.ts';
import type { Party } from './party.ts';

export const READINGS = ['demand', 'shed', 'flexible', 'cost', 'cap'];
/** A cap that would move by less than this share is renewed, which sends nothing. */
const DEADBAND = 0.01;
const LEAST_CAP_KW = 0.01;

export const capOf = (site: string): PointId => `${site}.cap`;

/** `normalKw` is from the last run that heard it, and `wasAsked` says that the cap in force may be ours. */
export function siteParty(
  id: string,
  context: RunContext<unknown>,
  before: { normalKw: number | undefined; wasAsked: boolean },
): Party {
  const [demand, shed, flexible, cost, cap] = READINGS.map((name) => goodNumber(context.snapshot, `${id}.${name}`));
  const point = capOf(id);
  const { min = 0, max = 0, maxStep = Infinity } = context.latitude(point) ?? {};
  if (demand === undefined || shed === undefined || flexible === undefined || cost === undefined || cap === undefined) {
    // Its cap runs out, so what it has shed comes back.
    const normalKw = before.normalKw ?? max;
    const trouble = `${before.normalKw === undefined ? 'has never reported' : 'is silent'}, and counts as ${hundredths(normalKw)} kW`;
    return { id, normalKw, measuredKw: 0, kw: 0, cost: 0, trouble };
  }

  const normalKw = demand + shed;
  const writes = (value: number): { point: PointId; value: number }[] => [{ point, value }];
  function capFor(kw: number, current: number): number {
    // A site holds its meter a little under its cap.
    const wished = Math.max(LEAST_CAP_KW, hundredths((normalKw - kw) / (1 - HEADROOM)));
    const value = Math.min(max, current + maxStep, Math.max(min, current - maxStep, wished));
    if (!before.wasAsked || context.objections(writes(current)).length > 0) return value;
    const isWorthSending = Math.abs(value - current) > DEADBAND * current;
    return isWorthSending && context.objections(writes(value)).length === 0 ? value : current;
  }
  return {
    id,
    normalKw,
    measuredKw: demand,
    kw: Math.max(0, Math.min(shed + flexible, normalKw - min * (1 - HEADROOM))),
    cost,
    objection: (kw) => context.objections(writes(capFor(kw, cap)))[0]?.message,
    hold(reason) {
      const held = writes(capFor(0, cap));
      if (context.objections(held).length > 0) return false;
      context.propose(held, reason);
      return true;
    },
    ask(kw, reason) {
      if (kw > 0) context.propose(writes(capFor(kw, cap)), reason);
      // An agent lets go of a point by cutting its lease short.
      else if (cap < max && context.objections(writes(cap)).length === 0) context.propose(writes(cap), reason, SECOND);
      return undefined;
    },
  };
}
