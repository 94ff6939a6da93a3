import { formatDuration, SECOND } from '../core/duration.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord, Caller, Finding, Submission } from '../core/proposal.ts';
import { awaitingApproval, decide } from '../safety/envelope.ts';
import { rank } from '../safety/limits.ts';
import type { Lease } from '../safety/point-state.ts';
import { busyWith, currentValue, type Situation, stateOf } from '../safety/situation.ts';
import { Approvals, asPending } from './approvals.ts';
import { Debts } from './debts.ts';
import type { Gate, Job } from './gate.ts';
import { requestJob } from './jobs.ts';
import type { Ledger } from './ledger.ts';
import { newRecord, rejected, requestRecord, unsent } from './records.ts';
import type { Trail } from './trail.ts';
import { watchPoints } from './watch.ts';
import type { Work } from './work.ts';

const MAX_WAITING = 1000;
/** How long a request waits for an earlier write to the same points. */
const MAX_WAIT_MS = 30 * SECOND;

type Waiting = { submission: Submission; since: number; resolve(record: Promise<AuditRecord>): void };
type Parts = { ledger: Ledger; gate: Gate; trail: Trail; work: Work; newId(): string };
type Ruling = { refused: AuditRecord } | { job: Job; unapproved: PointId[] };

/** Why some requests are refused for now. While one `isUrgent`, fallbacks wait for no first reading and no ramp. */
export type Closure = Omit<Finding, 'point'> & { covers(point: PointId, writer: string): boolean; isUrgent: boolean };

/** Decides whose turn it is: ends leases, has debts paid, and puts requests to the envelope by priority. */
export class Arbiter {
  readonly closures = new Set<Closure>();
  readonly approvals = new Approvals((record, onUnsaved) => this.#close(record, onUnsaved));
  readonly #parts: Parts;
  readonly #debts: Debts;
  #waiting: Waiting[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#debts = new Debts({
      ...parts,
      perform: (job, onResult) => this.#perform(job, onResult),
      close: (record) => this.#close(record),
    });
  }

  /** Judges it at once where its points are free. */
  submit(submission: Submission): Promise<AuditRecord> {
    const since = this.#parts.ledger.situation().snapshot.now.mono;
    const result = new Promise<AuditRecord>((resolve) => this.#waiting.push({ submission, since, resolve }));
    this.step();
    return result;
  }

  /** What `submit` would record before it wrote anything. */
  dryRun(submission: Submission): AuditRecord {
    const situation = this.#parts.ledger.situation();
    const ruling = this.#judge(situation, submission);
    if ('refused' in ruling) return ruling.refused;
    return ruling.unapproved.length > 0
      ? asPending(situation, ruling.job.record, ruling.unapproved, situation.snapshot.now.mono).record
      : ruling.job.record;
  }

  /** Ends the caller's lease. The result is that of the fallback or hand-back, where one follows. */
  async release(point: PointId, caller: Caller): Promise<AuditRecord> {
    const { ledger, newId } = this.#parts;
    const situation = ledger.situation();
    const { leases, flight } = stateOf(situation, point);
    const isOwn = (lease?: Lease): boolean => lease?.writer === caller.writer;
    const record = newRecord(situation, { ...caller, id: newId(), cause: 'release', reason: '' }, [
      unsent(point, null),
    ]);
    if (![...leases, flight?.lease].some(isOwn)) {
      const message = `${caller.writer} holds no lease on it${leases[0] ? `; ${leases[0].writer} does` : ''}`;
      return this.#close(rejected(record, [{ rule: 'no_lease', point, message }]));
    }
    ledger.apply(point, { type: 'ended', ends: isOwn, why: `released by ${caller.writer}` });
    const released = this.#close(record);
    const attempt = [leases[0], flight?.lease].some(isOwn) ? this.#debts.nextAttempt(point) : undefined;
    this.step();
    return (await attempt) ?? released;
  }

  /** Ends some of the leases on these points, and makes what the points owe due at once. */
  end(points: Iterable<PointId>, ends: (lease: Lease) => boolean, why: string): void {
    for (const point of points) {
      this.#parts.ledger.apply(point, { type: 'ended', ends, why });
      this.#parts.ledger.apply(point, { type: 'hurried' });
    }
    this.step();
  }

  /** Ends a writer's leases, and refuses those of its requests that still wait. */
  dismiss(writer: string, why: string): void {
    const situation = this.#parts.ledger.situation();
    const isOwn = (own?: { writer: string }): boolean => own?.writer === writer;
    for (const { id } of this.approvals.waiting.filter(isOwn)) void this.approvals.refuse(id, 'stopping', why);
    const held = [...situation.states].filter(([, { leases, flight }]) => [...leases, flight?.lease].some(isOwn));
    const closure = { rule: 'stopping', message: why, isUrgent: false };
    const closed: Closure = { ...closure, covers: (_, asker) => asker === writer };
    this.closures.add(closed);
    this.end(new Map(held).keys(), isOwn, why);
    this.closures.delete(closed);
  }

  step(): void {
    const situation = this.#parts.ledger.situation();
    const now = situation.snapshot.now.mono;
    watchPoints(situation, this.#parts);
    this.approvals.step(now);
    this.#debts.step(
      situation,
      [...this.closures].some(({ isUrgent }) => isUrgent),
    );
    const queue = this.#waiting.sort((a, b) => priority(situation, a.submission) - priority(situation, b.submission));
    this.#waiting = [];
    for (const waiting of queue) {
      const { submission, since, resolve } = waiting;
      const isBusy = submission.writes.some(({ point }) => busyWith(situation, point) !== undefined);
      const mayWait = this.#waiting.length < MAX_WAITING && now - since < MAX_WAIT_MS;
      if (isBusy && mayWait && this.#barred(submission).length === 0) this.#waiting.push(waiting);
      else resolve(this.#answer(situation, submission, since));
    }
  }

  #barred({ writes, writer, expiresAt = Infinity }: Submission): Finding[] {
    const lateMs = this.#parts.ledger.situation().snapshot.now.mono - expiresAt;
    if (lateMs >= 0)
      return writes.map(({ point }) => ({
        rule: 'expired',
        point,
        message: `it expired ${formatDuration(lateMs)} ago`,
      }));
    return [...this.closures].flatMap(({ covers, rule, message }) =>
      writes.filter(({ point }) => covers(point, writer)).map(({ point }) => ({ rule, point, message })),
    );
  }

  #judge(situation: Situation, submission: Submission): Ruling {
    const findings = this.#barred(submission);
    const verdict = findings.length > 0 ? ({ kind: 'rejected', findings } as const) : decide(situation, submission);
    if (verdict.kind === 'rejected')
      return { refused: rejected(requestRecord(situation, submission), verdict.findings) };
    const job = requestJob(situation, submission, verdict, () => this.#barred(submission)[0]?.message);
    return {
      job,
      unapproved: submission.isApproved ? [] : awaitingApproval(situation, submission.writer, verdict.writes),
    };
  }

  #answer(situation: Situation, submission: Submission, since: number): Promise<AuditRecord> {
    const ruling = this.#judge(situation, submission);
    if ('refused' in ruling) return this.#close(ruling.refused);
    const { job, unapproved } = ruling;
    return unapproved.length > 0
      ? this.approvals.hold(situation, submission, job.record, unapproved, since)
      : this.#perform(job);
  }

  #close(record: AuditRecord, onUnsaved?: (error: unknown) => void): Promise<AuditRecord> {
    const closed = this.#parts.trail.close(record, undefined, onUnsaved);
    this.#parts.work.track(closed);
    return closed;
  }

  #perform(job: Job, onResult?: (record: AuditRecord) => void): Promise<AuditRecord> {
    const { ledger, gate, trail, work } = this.#parts;
    const before = new Map(job.writes.map(({ point }) => [point, currentValue(ledger.situation(), point)]));
    const done = gate.perform(job).then(async (record) => {
      const closed = trail.close(record, before);
      onResult?.(record);
      await closed;
      this.step();
      return record;
    });
    work.track(done);
    return done;
  }
}

function priority({ policy }: Situation, { writer, writes }: Submission): number {
  const limits = writes.flatMap(({ point }) => policy.limits.get(point) ?? []);
  return Math.min(Number.MAX_SAFE_INTEGER, ...limits.map((limit) => rank(limit, writer)));
}
