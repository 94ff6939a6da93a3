import { isoTime } from '../core/clock.ts';
import { sameValue } from '../core/point.ts';
import type { AuditRecord, JudgedWrite, Submission, Verdict } from '../core/proposal.ts';
import { recheck } from '../safety/envelope.ts';
import { owedValue, recheckOwed } from '../safety/fallbacks.ts';
import { orderWrites, possibleNow } from '../safety/interlocks.ts';
import { isProtection } from '../safety/limits.ts';
import { type Situation, stateOf } from '../safety/situation.ts';
import type { Job } from './gate.ts';
import { DAEMON, newRecord, requestRecord, unsent } from './records.ts';

type Passed = Exclude<Verdict, { kind: 'rejected' }>;

/** `barred` says why the site takes no such request any more, as after a halt. */
export function requestJob(
  situation: Situation,
  submission: Submission,
  verdict: Passed,
  barred: () => string | undefined,
): Job {
  const { writer, reason } = submission;
  const { now } = situation.snapshot;
  const holds: number[] = [];
  const writes = verdict.writes.map((write) => {
    const limit = situation.policy.limits.get(write.point);
    const spender = write.needed ? writer : undefined;
    // A switch or an action has no lease, so no expiry or restart ever moves one.
    if (limit?.kind !== 'setpoint') return { ...write, spender };
    const holdMs = submission.holdMs ?? limit.default_hold;
    holds.push(holdMs);
    return { ...write, spender, lease: { writer, reason, value: write.value, expires: now.mono + holdMs } };
  });
  const requested = new Map(submission.writes.map(({ point, value }) => [point, value]));
  const record: AuditRecord = {
    ...requestRecord(situation, submission),
    verdict: verdict.kind,
    findings: verdict.findings,
    expires: holds.length > 0 ? isoTime(now.wall + Math.min(...holds)) : null,
    writes: writes.map(({ point, value }) => unsent(point, requested.get(point), value)),
  };
  return {
    record,
    writes,
    isVital: isProtection(writer),
    recheck: (then, write) => {
      const left = writes.slice(writes.findIndex(({ point }) => point === write.point));
      return (
        barred() ?? recheck(then, write, writer) ?? (then.policy === situation.policy ? undefined : rejudge(then, left))
      );
    },
  };
}

/** The gate lets a write widen a broken gap, trusting that its request ends by meeting it. A reload voids that trust. */
function rejudge(situation: Situation, writes: JudgedWrite[]): string | undefined {
  const ordering = orderWrites(situation.policy.interlocks, writes, possibleNow(situation, 'live'));
  return 'finding' in ordering ? ordering.finding.message : undefined;
}

export function owedJob(situation: Situation, id: string, writes: JudgedWrite[]): Job {
  const states = writes.map(({ point }) => stateOf(situation, point));
  const cause = states.some(({ leases }) => leases.length === 0) ? 'fallback' : 'hand_back';
  const reasons = states.map(({ owed, leases: [heir] }) => `${owed?.why}${heir ? `; back to ${heir.writer}` : ''}`);
  const record = newRecord(
    situation,
    { id, cause, writer: DAEMON, reason: [...new Set(reasons)].join('; ') },
    writes.map(({ point, value }) => unsent(point, value, value)),
  );
  const goals = new Map(writes.map(({ point }) => [point, owedValue(situation, point)]));
  return {
    record,
    writes: writes.map((write) => ({ ...write, paying: write.needed })),
    isVital: true,
    recheck(then, write) {
      const goal = goals.get(write.point);
      const isOldStep = then.policy !== situation.policy && !sameValue(write.value, goal);
      return isOldStep ? 'it is a step of a ramp from before the reload' : recheckOwed(then, write, goal);
    },
  };
}
