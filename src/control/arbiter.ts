import { formatDuration, SECOND } from '../core/duration.ts';
import { formatValue, type PointId } from '../core/point.ts';
import type { AuditRecord, Caller, Finding, Submission } from '../core/proposal.ts';
import { decide } from '../safety/envelope.ts';
import { isWatched, type Notice } from '../safety/leases.ts';
import { rank } from '../safety/limits.ts';
import { busyWith, currentValue, type Situation, stateOf } from '../safety/situation.ts';
import { Debts } from './debts.ts';
import type { Gate, Job } from './gate.ts';
import { requestJob } from './jobs.ts';
import type { Ledger } from './ledger.ts';
import { newRecord, rejected, requestRecord, unsent } from './records.ts';
import type { Trail } from './trail.ts';
import type { Work } from './work.ts';

const MAX_WAITING = 1000;
/** How long a request waits for an earlier write to the same points. */
const MAX_WAIT_MS = 30 * SECOND;

type Waiting = { submission: Submission; since: number; resolve(record: Promise<AuditRecord>): void };
type Parts = { ledger: Ledger; gate: Gate; trail: Trail; work: Work; newId(): string };

/** Why some points take no requests for now. */
export type Closure = Omit<Finding, 'point'> & { covers(point: PointId): boolean };

/** Decides whose turn it is: ends leases, has debts paid, and puts requests to the envelope by priority. */
export class Arbiter {
  readonly closures = new Set<Closure>();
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
    return this.#judge(this.#parts.ledger.situation(), submission).record;
  }

  /** Ends the caller's lease. The result is that of the fallback or hand-back, where one follows. */
  async release(point: PointId, caller: Caller): Promise<AuditRecord> {
    const { ledger, newId } = this.#parts;
    const { writer } = caller;
    const situation = ledger.situation();
    const { leases, flight } = stateOf(situation, point);
    const record = newRecord(situation, { ...caller, id: newId(), cause: 'release', reason: '' }, [
      unsent(point, null),
    ]);
    if (![...leases, flight?.lease].some((lease) => lease?.writer === writer)) {
      const message = `${writer} holds no lease on it${leases[0] ? `; ${leases[0].writer} does` : ''}`;
      return this.#close(rejected(record, [{ rule: 'no_lease', point, message }]));
    }
    ledger.apply(point, { type: 'released', writer, why: `released by ${writer}` });
    const released = this.#close(record);
    const attempt = [leases[0], flight?.lease].some((lease) => lease?.writer === writer)
      ? this.#debts.nextAttempt(point)
      : undefined;
    this.step();
    return (await attempt) ?? released;
  }

  /** Ends every lease on these points, and makes what they owe due at once. */
  vacate(points: Iterable<PointId>, why: string): void {
    for (const point of points) this.#parts.ledger.apply(point, { type: 'voided', why });
    this.step();
  }

  step(): void {
    const situation = this.#parts.ledger.situation();
    for (const [point, state] of situation.states) if (isWatched(state)) this.#watch(situation, point);
    this.#debts.step(situation, this.closures.size > 0);
    const queue = this.#waiting.sort((a, b) => priority(situation, a.submission) - priority(situation, b.submission));
    this.#waiting = [];
    for (const waiting of queue) {
      const { submission, since, resolve } = waiting;
      const isBusy = submission.writes.some(({ point }) => busyWith(situation, point) !== undefined);
      const mayWait = this.#waiting.length < MAX_WAITING && situation.snapshot.now.mono - since < MAX_WAIT_MS;
      if (isBusy && mayWait && this.#barred(submission).length === 0) {
        this.#waiting.push(waiting);
      } else {
        const job = this.#judge(situation, submission);
        resolve('recheck' in job ? this.#perform(job) : this.#close(job.record));
      }
    }
  }

  #barred({ writes }: Submission): Finding[] {
    return [...this.closures].flatMap(({ covers, ...finding }) =>
      writes.filter(({ point }) => covers(point)).map(({ point }) => ({ ...finding, point })),
    );
  }

  #judge(situation: Situation, submission: Submission): Job | Pick<Job, 'record'> {
    const findings = this.#barred(submission);
    const verdict = findings.length > 0 ? ({ kind: 'rejected', findings } as const) : decide(situation, submission);
    if (verdict.kind !== 'rejected') return requestJob(situation, submission, verdict);
    return { record: rejected(requestRecord(situation, submission), verdict.findings) };
  }

  #watch(situation: Situation, point: PointId): void {
    const { ledger } = this.#parts;
    const sample = situation.snapshot.sample(point);
    if (sample.quality === 'good' && situation.policy.mode === 'live') {
      const notice = ledger.apply(point, { type: 'observed', value: sample.value, at: sample.at.mono });
      if (notice) this.#report(situation, point, notice);
    }
    ledger.apply(point, { type: 'tick', now: situation.snapshot.now.mono });
  }

  #report(situation: Situation, point: PointId, notice: Notice): void {
    const { trail, work, newId } = this.#parts;
    if (notice.type === 'confirmed_late') {
      work.track(trail.confirmLate(point, notice.id));
      return;
    }
    const to = formatValue(notice.to, situation.policy.points.get(point)?.unit);
    const hold = formatDuration(situation.policy.limits.get(point)?.manual_hold ?? 0);
    const reason =
      notice.type === 'changed_back'
        ? `is back at ${to}, so its leases stand again`
        : `changed at the device, ${formatValue(notice.from)} → ${to}; the lease of ${notice.holder} ends, and agents keep off for ${hold}`;
    const heading = { id: newId(), cause: 'manual_change', writer: 'device', reason } as const;
    this.#close(newRecord(situation, heading, [unsent(point, notice.to)]));
  }

  #close(record: AuditRecord): Promise<AuditRecord> {
    const closed = this.#parts.trail.close(record);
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
