import { formatDuration } from '../core/duration.ts';
import { formatValue, type Point, type PointId, type Value } from '../core/point.ts';
import type { Finding, JudgedWrite, Submission, Verdict, Write } from '../core/proposal.ts';
import { suggestion } from '../core/suggest.ts';
import { orderWrites, possibleNow, stepBreach } from './interlocks.ts';
import { intoRange, type Policy } from './limits.ts';
import { type Case, freshInputs, LEASE_RULES, maxStep, range, SENDING_RULES } from './rules.ts';
import { alreadyHolds, currentValue, type Situation, stateOf } from './situation.ts';

/** With no `write` the findings refuse it; with one they say how it was clamped. */
type Judgement = { write?: JudgedWrite; findings: Finding[] };

/** Judges a submission as a whole: one refused write refuses them all. */
export function decide(situation: Situation, submission: Submission): Verdict {
  const judgements = submission.writes.map(({ point, value }) => judge(situation, submission, point, value));
  const writes = judgements.flatMap(({ write }) => write ?? []);
  if (writes.length < judgements.length) {
    return { kind: 'rejected', findings: judgements.flatMap(({ write, findings }) => (write ? [] : findings)) };
  }
  const ordering = orderWrites(situation.policy.interlocks, writes, possibleNow(situation));
  if ('finding' in ordering) return { kind: 'rejected', findings: [ordering.finding] };
  const findings = judgements.flatMap((judgement) => judgement.findings);
  return { kind: findings.length > 0 ? 'clamped' : 'accepted', writes: ordering.writes, findings };
}

/** What may have changed while an accepted write waited for its bus. */
export function recheck(situation: Situation, write: Write): string | undefined {
  const { policy } = situation;
  const [point, limit] = [policy.points.get(write.point), policy.limits.get(write.point)];
  if (!point || !limit) return 'the site file allows no write to it';
  if (limit.kind === 'setpoint' && !stateOf(situation, point.id).flight?.lease)
    return 'its lease ended while it waited';
  const finding =
    range({ point, limit, value: write.value }) ??
    freshInputs({ situation, point, limit }) ??
    stepBreach(policy.interlocks, write, possibleNow(situation));
  return finding?.message;
}

function judge(situation: Situation, submission: Submission, id: PointId, requested: unknown): Judgement {
  const refuse = (rule: string, message: string): Judgement => ({ findings: [{ rule, point: id, message }] });
  const { policy, snapshot } = situation;
  const [point, limit] = [policy.points.get(id), policy.limits.get(id)];
  const now = snapshot.now.mono;

  if (!point || !limit) return refuse('allow_list', whyNotWritable(policy, id));
  if (!limit.writers.includes(submission.writer)) {
    return refuse('writers', `${submission.writer} is not among its writers: ${limit.writers.join(', ')}`);
  }
  if (submission.writes.filter((write) => write.point === id).length > 1) {
    return refuse('duplicate', 'the request names it more than once');
  }
  if (submission.staleAt !== undefined && now > submission.staleAt) {
    return refuse(
      'proposal_age',
      `the readings behind it went out of date ${formatDuration(now - submission.staleAt)} ago`,
    );
  }
  if (!isValueFor(point, requested)) {
    const isNested = typeof requested === 'object' && requested !== null;
    const shown = isNested
      ? 'a list or a table'
      : typeof requested === 'string'
        ? formatValue(requested)
        : String(requested);
    if (point.type === 'number') return refuse('finite', `${shown} is not a finite number, such as 21.5`);
    return refuse('type', `${shown} is not ${point.type === 'boolean' ? 'true or false' : 'text'}`);
  }

  if (point.values && !point.values.includes(String(requested))) {
    return refuse(
      'register',
      `the device cannot hold ${formatValue(requested)}; ${suggestion(String(requested), point.values)}`,
    );
  }

  const state = stateOf(situation, id);
  const current = currentValue(situation, id);
  const asked: Case = { situation, submission, point, limit, state, value: requested, current, now };
  const outOfRange = range(asked);
  if (outOfRange && !limit.clamp) return { findings: [outOfRange] };
  const bounded = limit.clamp ? clamp(asked) : requested;

  // From here on the rules see what the register would hold, since rounding may cross a limit.
  const value = typeof bounded === 'number' && point.nearest ? point.nearest(bounded) : bounded;
  if (value === undefined) return refuse('register', `the device cannot hold ${formatValue(bounded, point.unit)}`);
  const needed = limit.kind === 'action' || !alreadyHolds(situation, id, value);
  const rules = needed ? [...LEASE_RULES, ...SENDING_RULES] : LEASE_RULES;
  const findings = rules.flatMap((rule) => rule({ ...asked, value }) ?? []);
  if (findings.length > 0) return { findings };
  const clamped = bounded === requested ? undefined : (outOfRange ?? maxStep(asked));
  return { write: { point: id, value, needed }, findings: clamped ? [clamped] : [] };
}

function whyNotWritable({ points }: Policy, id: PointId): string {
  if (points.has(id)) return 'it has no entry under "limits" in the site file, so nothing may write it';
  return `there is no such point; ${suggestion(id, points.keys())}`;
}

/** NaN passes every comparison with a bound, and JSON turns it into null. */
export function isValueFor(point: Point, value: unknown): value is Value {
  return typeof value === point.type && (typeof value !== 'number' || Number.isFinite(value));
}

function clamp({ limit, value, current }: Case): Value {
  if (typeof value !== 'number') return value;
  if (limit.max_step === undefined || typeof current !== 'number') return intoRange(limit, value);
  return intoRange(limit, Math.min(current + limit.max_step, Math.max(current - limit.max_step, value)));
}
