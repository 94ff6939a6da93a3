import { formatDuration } from '../core/duration.ts';
import { formatValue, type PointId, type Value } from '../core/point.ts';
import type { Finding, JudgedWrite, Submission, Verdict, Write } from '../core/proposal.ts';
import { suggestion } from '../core/suggest.ts';
import { orderWrites, possibleNow, stepBreach } from './interlocks.ts';
import { isExempt, mayWrite, modeOf, type Policy } from './limits.ts';
import { brokenRules, type Case, freshInputs, maxStep, minRun, range } from './rules.ts';
import { alreadyHolds, currentValue, limitNow, type Situation, stateOf } from './situation.ts';
import { switchingBreach } from './switching.ts';
import { asHeld, misfit, stepTowards } from './values.ts';

/** With no `write` the findings refuse it; with one they say how it was clamped. */
type Judgement = { write?: JudgedWrite; findings: Finding[] };

/** Judges a submission as a whole: one refused write refuses them all. */
export function decide(situation: Situation, submission: Submission): Verdict {
  const { policy } = situation;
  const judgements = submission.writes.map(({ point, value }) => judge(situation, submission, point, value));
  const writes = judgements.flatMap(({ write }) => write ?? []);
  if (writes.length < judgements.length) {
    return { kind: 'rejected', findings: judgements.flatMap(({ write, findings }) => (write ? [] : findings)) };
  }
  const shadowed = writes.filter(({ point }) => modeOf(policy, point) === 'shadow');
  if (shadowed.length > 0 && shadowed.length < writes.length) {
    const message = 'it is in shadow mode and other points of the request are live, so ask for them apart';
    return { kind: 'rejected', findings: shadowed.map(({ point }) => ({ rule: 'mode', point, message })) };
  }
  const ordering = orderWrites(
    policy.interlocks,
    writes,
    possibleNow(situation, shadowed.length > 0 ? 'shadow' : 'live'),
  );
  if ('finding' in ordering) return { kind: 'rejected', findings: [ordering.finding] };
  const unsafe = switchingBreach(
    situation,
    writes.filter(({ needed }) => needed),
  );
  if (unsafe) return { kind: 'rejected', findings: [unsafe] };
  const findings = judgements.flatMap((judgement) => judgement.findings);
  return { kind: findings.length > 0 ? 'clamped' : 'accepted', writes: ordering.writes, findings };
}

/** The points for which this writer must first be approved. Renewing an approved lease needs nothing. */
export function awaitingApproval(situation: Situation, writer: string, writes: readonly JudgedWrite[]): PointId[] {
  const isRenewal = ({ point, needed }: JudgedWrite): boolean =>
    !needed && stateOf(situation, point).leases[0]?.writer === writer;
  return writes
    .filter((write) => situation.policy.limits.get(write.point)?.needs_approval.includes(writer) && !isRenewal(write))
    .map(({ point }) => point);
}

/** What may have changed while an accepted write waited for its bus. */
export function recheck(situation: Situation, write: Write, writer: string): string | undefined {
  const { policy } = situation;
  const [point, limit] = [policy.points.get(write.point), policy.limits.get(write.point)];
  if (!point || !limit || !mayWrite(limit, writer)) return 'the site file no longer allows it';
  const state = stateOf(situation, point.id);
  if (limit.kind === 'setpoint' && !state.flight?.lease) return 'its lease ended while it waited';
  const finding =
    range({ point, limit: limitNow(situation, limit, true), value: write.value }) ??
    minRun({ point, limit, state, value: write.value, now: situation.snapshot.now.mono }) ??
    freshInputs({ situation, point, limit }, writer) ??
    stepBreach(policy.interlocks, write, possibleNow(situation, 'live')) ??
    switchingBreach(situation, [write]);
  return finding?.message;
}

function judge(situation: Situation, submission: Submission, id: PointId, requested: unknown): Judgement {
  const refuse = (rule: string, message: string): Judgement => ({ findings: [{ rule, point: id, message }] });
  const { policy, snapshot } = situation;
  const { writer, writes, staleAt = Infinity } = submission;
  const [point, widest] = [policy.points.get(id), policy.limits.get(id)];
  const now = snapshot.now.mono;

  if (!point || !widest) return refuse('allow_list', whyNotWritable(policy, id));
  if (!mayWrite(widest, writer))
    return refuse('writers', `${writer} is not among its writers: ${widest.writers.join(', ')}`);
  if (writes.filter((write) => write.point === id).length > 1)
    return refuse('duplicate', 'the request names it more than once');
  if (now > staleAt)
    return refuse('proposal_age', `the readings behind it went out of date ${formatDuration(now - staleAt)} ago`);
  const unfit = misfit(point, requested);
  if (unfit) return { findings: [unfit] };

  const limit = limitNow(situation, widest, true);
  const [state, current] = [stateOf(situation, id), currentValue(situation, id)];
  const asked: Case = { situation, submission, point, limit, state, value: requested as Value, current, now };
  const outOfRange = range(asked);
  if (outOfRange && (!limit.clamp || submission.isRamp)) return { findings: [outOfRange] };
  const from = isExempt(limit, writer) && !submission.isRamp ? undefined : current;
  const bounded = limit.clamp || submission.isRamp ? stepTowards(point, limit, from, asked.value) : asked.value;

  // From here on the rules see what the register would hold, since rounding may cross a limit.
  const value = asHeld(point, bounded);
  if (value === undefined) return refuse('register', `the device cannot hold ${formatValue(bounded, point.unit)}`);
  const needed = limit.kind === 'action' || !alreadyHolds(situation, id, value);
  const findings = brokenRules({ ...asked, value }, needed);
  if (findings.length > 0) return { findings };
  const clamped = bounded === requested ? undefined : (outOfRange ?? maxStep(asked));
  return { write: { point: id, value, needed }, findings: clamped ? [clamped] : [] };
}

function whyNotWritable({ points }: Policy, id: PointId): string {
  if (points.has(id)) return 'it has no entry under "limits" in the site file, so nothing may write it';
  return `there is no such point; ${suggestion(id, points.keys())}`;
}
