import { DAY, formatDuration } from '../core/duration.ts';
import { EPSILON, formatValue, type Point, sameValue, type Value } from '../core/point.ts';
import type { Finding, Submission } from '../core/proposal.ts';
import { isTaken, type PointState } from './leases.ts';
import { intoRange, type Limit, rank } from './limits.ts';
import { busyWith, type Situation } from './situation.ts';

/** One write of a submission, with all that the rules ask about it. */
export type Case = {
  situation: Situation;
  submission: Submission;
  point: Point;
  limit: Limit;
  state: PointState;
  value: Value;
  /** Undefined where there is no fresh reading. */
  current: Value | undefined;
  now: number;
};

export type Rule = (write: Case) => Finding | undefined;

function finding(rule: string, point: Point, message: string): Finding {
  return { rule, point: point.id, message };
}

export function range({ point, limit, value }: Pick<Case, 'point' | 'limit' | 'value'>): Finding | undefined {
  if (typeof value !== 'number') return undefined;
  const show = (number: number): string => formatValue(number, point.unit);
  if (limit.min !== undefined && value < limit.min) {
    return finding('min', point, `${show(value)} is under the minimum of ${show(limit.min)}`);
  }
  if (limit.max !== undefined && value > limit.max) {
    return finding('max', point, `${show(value)} is over the maximum of ${show(limit.max)}`);
  }
  return undefined;
}

/** A big jump stresses the plant, and is more often a typo than a wish. */
export function maxStep({ point, limit, state, value, current }: Case): Finding | undefined {
  if (limit.max_step === undefined || typeof value !== 'number') return undefined;
  if (typeof current !== 'number') {
    return finding(
      'max_step',
      point,
      `it has no fresh reading, so the step limit of ${limit.max_step} can't be checked`,
    );
  }
  // A write that was never confirmed may still take effect, and this one would then step from there.
  const from = [current, ...state.unconfirmed.map(Number)].find(
    // From outside the range, the nearest bound must be reachable however far away it is.
    (start) => Math.abs(value - start) > (limit.max_step ?? 0) + EPSILON && !sameValue(value, intoRange(limit, start)),
  );
  if (from === undefined) return undefined;
  const start = `${from === current ? '' : 'the unconfirmed '}${formatValue(from)}`;
  const move = `${formatValue(Math.abs(value - from))} (${start} → ${formatValue(value, point.unit)})`;
  return finding('max_step', point, `a step of ${move} is over the limit of ${limit.max_step}`);
}

/** What a weaker writer has spent never blocks a stronger one. */
function spentAgainst({ limit, state, submission }: Case): number[] {
  const own = rank(limit, submission.writer);
  return state.spent.filter(({ writer }) => rank(limit, writer) <= own).map(({ at }) => at);
}

function minInterval(write: Case): Finding | undefined {
  const { point, limit, now } = write;
  const last = spentAgainst(write).at(-1);
  if (limit.min_interval === undefined || last === undefined || now - last >= limit.min_interval) return undefined;
  const [ago, least, wait] = [now - last, limit.min_interval, last + limit.min_interval - now].map(formatDuration);
  return finding(
    'min_interval',
    point,
    `the last write was ${ago} ago, and the limit is ${least}; try again in ${wait}`,
  );
}

function dailyBudget(write: Case): Finding | undefined {
  const { point, limit, now } = write;
  const budget = limit.max_writes_per_day;
  const oldest = budget === undefined ? undefined : spentAgainst(write).at(-budget);
  if (oldest === undefined || now - oldest >= DAY) return undefined;
  const message = `its ${budget} writes in 24 hours are spent; try again in ${formatDuration(oldest + DAY - now)}`;
  return finding('max_writes_per_day', point, message);
}

function maxHold({ point, limit, submission: { holdMs } }: Case): Finding | undefined {
  if (limit.max_hold === undefined || holdMs === undefined || holdMs <= limit.max_hold) return undefined;
  const message = `a hold of ${formatDuration(holdMs)} is over the limit of ${formatDuration(limit.max_hold)}`;
  return finding('max_hold', point, message);
}

export function freshInputs(write: Pick<Case, 'situation' | 'point' | 'limit'>): Finding | undefined {
  for (const input of write.limit.requires) {
    const sample = write.situation.snapshot.sample(input);
    if (sample.quality === 'good') continue;
    const found = sample.quality === 'bad' ? `bad (${sample.reason})` : 'stale';
    return finding('requires', write.point, `it requires a fresh reading of ${input}, which is ${found}`);
  }
  return undefined;
}

function outranked({ situation, submission, point, limit, state, now }: Case): Finding | undefined {
  const holder = state.leases[0];
  if (!holder || rank(limit, holder.writer) >= rank(limit, submission.writer)) return undefined;
  const left = holder.expires - now;
  const until = new Date(situation.snapshot.now.wall + left).toISOString().replace(/\.\d+/, '');
  return finding('outranked', point, `${holder.writer} holds it until ${until}, in ${formatDuration(left)}`);
}

function manualChange({ submission, point, state, now }: Case): Finding | undefined {
  const left = (state.manualUntil ?? now) - now;
  if (left <= 0 || !submission.writer.startsWith('agent:')) return undefined;
  const message = `it was changed at the device, so agents keep off for another ${formatDuration(left)}`;
  return finding('manual_change', point, message);
}

function inFlight({ situation, point }: Case): Finding | undefined {
  const busy = busyWith(situation, point.id);
  return busy === undefined
    ? undefined
    : finding('in_flight', point, `a write to ${busy} still awaits its confirmation`);
}

/** A lease is granted only where its end can be honoured. */
function restorable({ point, limit, state, current }: Case): Finding | undefined {
  if (limit.fallback !== 'restore') return undefined;
  const before = isTaken(state) ? (state.restore ?? current) : current;
  const obstacle = before === undefined ? 'it has no fresh reading' : range({ point, limit, value: before })?.message;
  return obstacle === undefined ? undefined : finding('restore', point, `its value could not be restored: ${obstacle}`);
}

/** These hold for every request, also one that only renews a lease. */
export const LEASE_RULES: Rule[] = [range, maxHold, freshInputs, outranked, manualChange, inFlight, restorable];

/** These hold where something would be sent. */
export const SENDING_RULES: Rule[] = [maxStep, minInterval, dailyBudget];
