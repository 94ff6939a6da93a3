import { isoTime, wallTime } from '../core/clock.ts';
import { DAY, formatDuration } from '../core/duration.ts';
import { EPSILON, formatValue, type Point, sameValue, type Value } from '../core/point.ts';
import type { Finding, Submission } from '../core/proposal.ts';
import { intoRange, isAgent, isExempt, isProtection, rank } from './limits.ts';
import { isTaken, type PointState } from './point-state.ts';
import { NOTHING_TO_RESTORE } from './restore.ts';
import { busyWith, type LimitNow, type Situation } from './situation.ts';

/** One write of a submission, with all that the rules ask about it. */
export type Case = {
  situation: Situation;
  submission: Submission;
  point: Point;
  limit: LimitNow;
  state: PointState;
  value: Value;
  /** Undefined where there is no fresh reading. */
  current: Value | undefined;
  now: number;
};

type Rule = (write: Case) => Finding | undefined;

function finding(rule: string, point: Point, message: string): Finding {
  return { rule, point: point.id, message };
}

/** The bounds, and the list of allowed values. */
export function range({ point, limit, value }: Pick<Case, 'point' | 'limit' | 'value'>): Finding | undefined {
  const { min = -Infinity, max = Infinity, values, because = () => '' } = limit;
  const show = (shown: Value): string => formatValue(shown, point.unit);
  if (values && !values.some((allowed) => sameValue(allowed, value))) {
    return finding('values', point, `${show(value)} is not among the allowed values: ${values.map(show).join(', ')}`);
  }
  if (typeof value !== 'number') return undefined;
  if (value < min) return finding('min', point, `${show(value)} is under the minimum of ${show(min)}${because()}`);
  if (value > max) return finding('max', point, `${show(value)} is over the maximum of ${show(max)}${because()}`);
  return undefined;
}

/** A big jump stresses the plant, and is more often a typo than a wish. */
export function maxStep({ point, limit, state, value, current }: Case): Finding | undefined {
  const { max_step: most, because = () => '' } = limit;
  if (most === undefined || typeof value !== 'number') return undefined;
  if (typeof current !== 'number') {
    return finding('max_step', point, `it has no fresh reading, so the step to ${value} can't be held to ${most}`);
  }
  // A write that was never confirmed may still take effect, and this one would then step from there.
  const from = [current, ...state.unconfirmed.map(Number)].find(
    // From outside the range, the nearest bound must be reachable however far away it is.
    (start) => Math.abs(value - start) > most + EPSILON && !sameValue(value, intoRange(limit, start)),
  );
  if (from === undefined) return undefined;
  const start = `${from === current ? '' : 'the unconfirmed '}${formatValue(from)}`;
  const move = `${formatValue(Math.abs(value - from))} (${start} → ${formatValue(value, point.unit)})`;
  return finding('max_step', point, `a step of ${move} is over the limit of ${most}${because()}`);
}

/** Short cycles wear a compressor out, whoever asks for them. */
export function minRun({
  point,
  limit,
  state,
  value,
  now,
}: Pick<Case, 'point' | 'limit' | 'state' | 'value' | 'now'>): Finding | undefined {
  const starts = [state.run, state.presumedRun].map((run) => (run?.isOn === !value ? run.since : undefined));
  const [word, least = 0] = value ? ['off', limit.min_off] : ['on', limit.min_on];
  const lasted = now - Math.max(...starts.map((since) => since ?? Number.NEGATIVE_INFINITY));
  if (lasted >= least) return undefined;
  const message = `it has been ${word} for ${formatDuration(lasted)}, and must stay so for ${formatDuration(least)}`;
  return finding(`min_${word}`, point, message);
}

/** What a weaker writer has spent never blocks a stronger one. */
function spentAgainst({ limit, state, submission }: Case): number[] {
  const own = rank(limit, submission.writer);
  return state.spent.filter(({ writer }) => rank(limit, writer) <= own).map(({ at }) => at);
}

function minInterval(write: Case): Finding | undefined {
  const { min_interval: least = 0 } = write.limit;
  const ago = write.now - (spentAgainst(write).at(-1) ?? -Infinity);
  if (ago >= least) return undefined;
  const message = `the last write was ${formatDuration(ago)} ago, and the limit is ${formatDuration(least)}`;
  return finding('min_interval', write.point, `${message}; try again in ${formatDuration(least - ago)}`);
}

function dailyBudget(write: Case): Finding | undefined {
  const { point, limit, now } = write;
  const budget = limit.max_writes_per_day;
  const oldest = budget === undefined ? undefined : spentAgainst(write).at(-budget);
  if (oldest === undefined || now - oldest >= DAY) return undefined;
  const message = `its ${budget} writes in 24 hours are spent; try again in ${formatDuration(oldest + DAY - now)}`;
  return finding('max_writes_per_day', point, message);
}

function maxHold({
  point,
  limit: { max_hold: most = Infinity },
  submission: { holdMs = 0 },
}: Case): Finding | undefined {
  if (holdMs <= most) return undefined;
  return finding('max_hold', point, `a hold of ${formatDuration(holdMs)} is over the limit of ${formatDuration(most)}`);
}

export function freshInputs(write: Pick<Case, 'situation' | 'point' | 'limit'>, writer: string): Finding | undefined {
  for (const input of isExempt(write.limit, writer) ? [] : write.limit.requires) {
    const sample = write.situation.snapshot.sample(input);
    if (sample.quality === 'good') continue;
    const found = sample.quality === 'bad' ? `bad (${sample.reason})` : 'stale';
    return finding('requires', write.point, `it requires a fresh reading of ${input}, which is ${found}`);
  }
  return undefined;
}

/** Of two protections, the first to act keeps the point. */
function outranked({ situation, submission: { writer }, point, limit, state, now }: Case): Finding | undefined {
  const holder = state.leases[0];
  if (!holder || holder.writer === writer || rank(limit, holder.writer) > rank(limit, writer)) return undefined;
  const time = isoTime(wallTime(holder.expires, situation.snapshot.now)).replace(/\.\d+/, '');
  const until = isProtection(holder.writer)
    ? 'its cause has passed'
    : `${time}, in ${formatDuration(holder.expires - now)}`;
  return finding('outranked', point, `${holder.writer} holds it until ${until}`);
}

function manualChange({ submission, point, state, now }: Case): Finding | undefined {
  const left = (state.manualUntil ?? now) - now;
  if (left <= 0 || !isAgent(submission.writer)) return undefined;
  const message = `it was changed at the device, so agents keep off for another ${formatDuration(left)}`;
  return finding('manual_change', point, message);
}

function inFlight({ situation, point }: Case): Finding | undefined {
  const busy = busyWith(situation, point.id);
  if (busy === undefined) return undefined;
  return finding('in_flight', point, `a write to ${busy} still awaits its confirmation`);
}

/** A lease is granted only where its end can be honoured. */
function restorable({ situation, point, limit, state, current }: Case): Finding | undefined {
  if (limit.fallback !== 'restore') return undefined;
  if (isTaken(state) && state.writtenOver) return finding('restore', point, NOTHING_TO_RESTORE);
  const before = isTaken(state) ? (state.restore ?? current) : current;
  const widest = situation.policy.limits.get(point.id) ?? limit;
  const obstacle =
    before === undefined ? 'it has no fresh reading' : range({ point, limit: widest, value: before })?.message;
  return obstacle === undefined ? undefined : finding('restore', point, `its value could not be restored: ${obstacle}`);
}

/** Every rule that the write breaks. One that is not `needed` only takes or renews a lease, and sends nothing. */
export function brokenRules(write: Case, needed: boolean): Finding[] {
  const { writer } = write.submission;
  const rules: Rule[] = [range, (own) => freshInputs(own, writer), outranked, manualChange, inFlight];
  // A frost must not wait for a value to restore.
  if (!isProtection(writer)) rules.push(maxHold, restorable);
  if (needed) rules.push(minRun);
  if (needed && !isExempt(write.limit, writer)) rules.push(maxStep, minInterval, dailyBudget);
  return rules.flatMap((rule) => rule(write) ?? []);
}
