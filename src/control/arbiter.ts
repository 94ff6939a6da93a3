import { formatDuration, SECOND } from '../core/duration.ts';
import { formatValue, type PointId } from '../core/point.ts';
import type { AuditRecord, Caller, Submission } from '../core/proposal.ts';
import { decide } from '../safety/envelope.ts';
import { planOwed } from '../safety/fallbacks.ts';
import type { Notice } from '../safety/leases.ts';
import { rank } from '../safety/limits.ts';
import { busyWith, currentValue, type Situation, stateOf } from '../safety/situation.ts';
import type { Gate, Job } from './gate.ts';
import { owedJob, requestJob } from './jobs.ts';
import type { Ledger } from './ledger.ts';
import { newRecord, rejected, requestRecord, unsent } from './records.ts';
import type { Trail } from './trail.ts';
import type { Work } from './work.ts';

const MAX_WAITING = 1000;
/** How long a request waits for an earlier write to the same points. */
const MAX_WAIT_MS = 30 * SECOND;
/** After a start, a fallback waits this long for a first reading, which may show that there is nothing to send. */
const FIRST_READING_MS = 2 * SECOND;

type Waiting = { submission: Submission; since: number; resolve(record: Promise<AuditRecord>): void };
type Parts = { ledger: Ledger; gate: Gate; trail: Trail; work: Work; newId(): string };

/** Decides whose turn it is: ends leases, pays what is owed, and puts requests to the envelope by priority. */
export class Arbiter {
  readonly #parts: Parts;
  readonly #startedAt: number;
  #waiting: Waiting[] = [];
  #isStopping = false;
  /** Retries that never leave share one record, so that a dead device does not fill the audit trail. */
  readonly #unsentIds = new Map<string, string>();
  readonly #watchers = new Map<PointId, ((record: AuditRecord) => void)[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#startedAt = parts.ledger.situation().snapshot.now.mono;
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
    const verdict = decide(situation, submission);
    if (verdict.kind === 'rejected') return rejected(requestRecord(situation, submission), verdict.findings);
    return requestJob(situation, submission, verdict).record;
  }

  /** Ends the caller's lease. The result is that of the fallback or hand-back, where one follows. */
  async release(point: PointId, caller: Caller): Promise<AuditRecord> {
    const { ledger, trail, newId } = this.#parts;
    const situation = ledger.situation();
    const { leases, flight } = stateOf(situation, point);
    const record = newRecord(situation, { ...caller, id: newId(), cause: 'release', reason: '' }, [
      unsent(point, null),
    ]);
    if (![...leases, flight?.lease].some((lease) => lease?.writer === caller.writer)) {
      const message = `${caller.writer} holds no lease on it${leases[0] ? `; ${leases[0].writer} does` : ''}`;
      return trail.close(rejected(record, [{ rule: 'no_lease', point, message }]));
    }
    ledger.apply(point, { type: 'released', writer: caller.writer });
    const released = trail.close(record);
    if (leases[0]?.writer !== caller.writer || !stateOf(situation, point).owed) return released;
    const next = new Promise<AuditRecord>((resolve) =>
      this.#watchers.set(point, [...(this.#watchers.get(point) ?? []), resolve]),
    );
    this.step();
    return next;
  }

  /** Ends every lease, and refuses requests from now on. */
  stop(): void {
    const { ledger } = this.#parts;
    this.#isStopping = true;
    for (const point of ledger.situation().states.keys())
      ledger.apply(point, { type: 'voided', why: 'the daemon stopped' });
    this.step();
  }

  step(): void {
    const situation = this.#parts.ledger.situation();
    for (const [point, { leases, late }] of situation.states)
      if (leases.length > 0 || late) this.#watch(situation, point);
    for (const [point, { owed }] of situation.states) if (owed) this.#pay(situation, point);
    const queue = this.#waiting.sort((a, b) => priority(situation, a.submission) - priority(situation, b.submission));
    this.#waiting = queue.filter((waiting, place) => !this.#judge(situation, waiting, place));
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
    const move = `${formatValue(notice.from)} → ${formatValue(notice.to, situation.policy.points.get(point)?.unit)}`;
    const hold = formatDuration(situation.policy.limits.get(point)?.manual_hold ?? 0);
    const reason = `changed at the device, ${move}; the lease of ${notice.holder} ends, and agents keep off for ${hold}`;
    const heading = { id: newId(), cause: 'manual_change', writer: 'device', reason } as const;
    work.track(trail.close(newRecord(situation, heading, [unsent(point, notice.to)])));
  }

  #pay(situation: Situation, point: PointId): void {
    const { ledger, trail, work, newId } = this.#parts;
    const sample = situation.snapshot.sample(point);
    const isUnheard = sample.quality === 'bad' && sample.reason === 'no_data';
    if (isUnheard && !this.#isStopping && situation.snapshot.now.mono - this.#startedAt < FIRST_READING_MS) return;
    const plan = planOwed(situation, point);
    if (!plan) return;

    if ('blocked' in plan) {
      if (stateOf(situation, point).owed?.obstacle === plan.finding.message) return;
      ledger.apply(point, { type: 'blocked', obstacle: plan.finding.message });
      const { record } = owedJob(situation, newId(), [plan.blocked]);
      work.track(trail.close(rejected(record, [plan.finding])).then((closed) => this.#wake(closed)));
      return;
    }
    const key = plan.writes.map((write) => write.point).join();
    const job = owedJob(situation, this.#unsentIds.get(key) ?? newId(), plan.writes);
    this.#unsentIds.delete(key);
    this.#perform(situation, job, ({ id, mode, writes }) => {
      if (mode === 'live' && writes.every(({ outcome }) => outcome === 'not_sent')) this.#unsentIds.set(key, id);
    });
  }

  /** Whether the request has had its answer. */
  #judge(situation: Situation, { submission, since, resolve }: Waiting, place: number): boolean {
    const isBusy = submission.writes.some(({ point }) => busyWith(situation, point) !== undefined);
    const mayWait = place < MAX_WAITING && situation.snapshot.now.mono - since < MAX_WAIT_MS;
    if (isBusy && mayWait && !this.#isStopping) return false;

    const stopping = submission.writes.map(({ point }) => ({
      rule: 'stopping',
      point,
      message: 'the daemon is stopping',
    }));
    const verdict = this.#isStopping
      ? ({ kind: 'rejected', findings: stopping } as const)
      : decide(situation, submission);
    if (verdict.kind === 'rejected') {
      const closed = this.#parts.trail.close(rejected(requestRecord(situation, submission), verdict.findings));
      this.#parts.work.track(closed);
      resolve(closed);
    } else {
      resolve(this.#perform(situation, requestJob(situation, submission, verdict)));
    }
    return true;
  }

  #perform(situation: Situation, job: Job, onResult?: (record: AuditRecord) => void): Promise<AuditRecord> {
    const { gate, trail, work } = this.#parts;
    const before = new Map(job.writes.map(({ point }) => [point, currentValue(situation, point)]));
    const done = gate.perform(job).then(async (record) => {
      onResult?.(record);
      this.#wake(await trail.close(record, before));
      this.step();
      return record;
    });
    work.track(done);
    return done;
  }

  #wake(record: AuditRecord): void {
    for (const { point } of record.writes) {
      for (const resolve of this.#watchers.get(point) ?? []) resolve(record);
      this.#watchers.delete(point);
    }
  }
}

function priority({ policy }: Situation, { writer, writes }: Submission): number {
  const limits = writes.flatMap(({ point }) => policy.limits.get(point) ?? []);
  return Math.min(Number.MAX_SAFE_INTEGER, ...limits.map((limit) => rank(limit, writer)));
}
