import { isoTime, wallTime } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord, Submission } from '../core/proposal.ts';
import { isAgent } from '../safety/limits.ts';
import type { Situation } from '../safety/situation.ts';
import { rejected } from './records.ts';

const MAX_PENDING = 1000;

type Close = (record: AuditRecord, onUnsaved?: (error: unknown) => void) => Promise<AuditRecord>;
type Pending = { submission: Submission; record: AuditRecord; points: PointId[]; expires: number };

/** Requests that have passed the envelope and wait for a person. They live in memory, so a restart ends them. */
export class Approvals {
  readonly #pending = new Map<string, Pending>();
  readonly #close: Close;

  constructor(close: Close) {
    this.#close = close;
  }

  get waiting(): AuditRecord[] {
    return [...this.#pending.values()].map(({ record }) => record);
  }

  /** A newer request replaces its writer's older one. An agent that only repeats itself keeps its place. */
  async hold(
    situation: Situation,
    submission: Submission,
    passed: AuditRecord,
    points: PointId[],
    askedAt: number,
  ): Promise<AuditRecord> {
    const { writer, writes } = submission;
    for (const [id, earlier] of this.#pending) {
      if (earlier.submission.writer !== writer || !earlier.points.some((point) => points.includes(point))) continue;
      if (isAgent(writer) && JSON.stringify(earlier.submission.writes) === JSON.stringify(writes))
        return earlier.record;
      void this.refuse(id, 'superseded', `${writer} has asked for something else`);
    }
    const [oldest] = this.#pending.keys();
    if (oldest && this.#pending.size >= MAX_PENDING)
      void this.refuse(oldest, 'superseded', `over ${MAX_PENDING} requests were waiting`);
    const pending = { submission, points, ...asPending(situation, passed, points, askedAt) };
    this.#pending.set(submission.id, pending);
    // Off the disk its id would be unknown, and another request could take it.
    let refusal: Promise<AuditRecord> | undefined;
    const held = await this.#close(pending.record, (error) => {
      refusal = this.refuse(submission.id, 'store', `the audit trail cannot be written: ${messageOf(error)}`);
    });
    return refusal ?? held;
  }

  /** The waiting request whose id starts so, where there is exactly one. */
  find(prefix: string): AuditRecord | undefined {
    const [only, other] = this.waiting.filter(({ id }) => id.startsWith(prefix));
    return this.#pending.get(prefix)?.record ?? (other ? undefined : only);
  }

  /** The request, to be judged again. A person has looked at it, so the age of its readings no longer counts. */
  approve(id: string): Submission | undefined {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    return pending && { ...pending.submission, staleAt: undefined, isApproved: true };
  }

  refuse(id: string, rule: string, message: string): Promise<AuditRecord> | undefined {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    return (
      pending &&
      this.#close(
        rejected(
          pending.record,
          pending.points.map((point) => ({ rule, point, message })),
        ),
      )
    );
  }

  step(now: number): void {
    for (const [id, { expires }] of this.#pending) {
      if (expires <= now) void this.refuse(id, 'approve_within', 'nobody approved it in time');
    }
  }
}

/** While a record is pending, its `expires` is the deadline for the approval, counted from when it was asked. */
export function asPending(
  { policy, snapshot }: Situation,
  passed: AuditRecord,
  points: PointId[],
  askedAt: number,
): Pick<Pending, 'record' | 'expires'> {
  const expires = askedAt + Math.min(...points.map((point) => policy.limits.get(point)?.approve_within ?? 0));
  return { expires, record: { ...passed, verdict: 'pending', expires: isoTime(wallTime(expires, snapshot.now)) } };
}
