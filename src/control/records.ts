import { isoTime } from '../core/clock.ts';
import type { Outcome } from '../core/driver.ts';
import type { Value } from '../core/point.ts';
import type { AuditRecord, Caller, Finding, Submission, WriteResult } from '../core/proposal.ts';
import { modeOf } from '../safety/limits.ts';
import type { Situation } from '../safety/situation.ts';

export type Heading = Caller & Pick<AuditRecord, 'id' | 'cause' | 'reason'>;

/** The writer of what the daemon does by itself. */
export const DAEMON = 'gridwarden';

export function newRecord(
  { policy, snapshot }: Situation,
  { id, cause, writer, user, reason }: Heading,
  writes: WriteResult[],
): AuditRecord {
  return {
    id,
    time: isoTime(snapshot.now.wall),
    cause,
    writer,
    user: user ?? null,
    reason,
    mode: modeOf(policy, writes[0]?.point ?? ''),
    verdict: 'accepted',
    outcome: 'not_sent',
    expires: null,
    findings: [],
    writes,
  };
}

export function rejected(record: AuditRecord, findings: Finding[]): AuditRecord {
  const writes = record.writes.map(({ point, requested }) => unsent(point, requested));
  return { ...record, verdict: 'rejected', outcome: 'not_sent', expires: null, findings, writes };
}

export function unsent(point: string, requested: unknown, applied: Value | null = null): WriteResult {
  const isValue = typeof requested === 'string' || typeof requested === 'boolean' || Number.isFinite(requested);
  return { point, requested: isValue ? (requested as Value) : null, applied, outcome: 'not_sent' };
}

export function requestRecord(situation: Situation, submission: Submission): AuditRecord {
  const writes = submission.writes.map(({ point, value }) => unsent(point, value));
  return newRecord(situation, { ...submission, cause: 'request' }, writes);
}

/** Writes stop at the first that is not confirmed, so that one speaks for them all. */
export function overall(writes: readonly WriteResult[]): Outcome {
  return writes.find(({ outcome }) => outcome !== 'confirmed')?.outcome ?? 'confirmed';
}
