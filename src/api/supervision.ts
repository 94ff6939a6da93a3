import { Failure, NotFound } from '../core/errors.ts';
import type { Alarm } from '../core/events.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord, Caller, Submission } from '../core/proposal.ts';
import { suggestion } from '../core/suggest.ts';
import { shellWord } from '../core/text.ts';
import { type Observables, owedViews } from './status.ts';
import type { Halted } from './views.ts';

export type SupervisionParts = Observables & {
  submit(submission: Submission): Promise<AuditRecord>;
  record(cause: AuditRecord['cause'], caller: Caller, reason: string, points: PointId[]): Promise<AuditRecord>;
};

/** What a person does to oversee the site: halting it, and answering its requests and alarms. */
export class Supervision {
  readonly #daemon: SupervisionParts;

  constructor(daemon: SupervisionParts) {
    this.#daemon = daemon;
  }

  async halt(caller: Caller, reason = ''): Promise<Halted> {
    await this.#daemon.halt.halt(caller, reason);
    return this.#halted();
  }

  async resume(caller: Caller): Promise<Halted> {
    await this.#daemon.halt.resume(caller);
    return this.#halted();
  }

  /** The result is that of the request itself, which an approval has judged again. */
  async answer(idOrPrefix: string, isApproved: boolean, caller: Caller): Promise<AuditRecord> {
    const { approvals, record, submit } = this.#daemon;
    const pending = approvals.find(idOrPrefix);
    if (!pending)
      throw new Failure(
        `no single request with the id "${idOrPrefix}" waits for approval; "gridwarden status" lists those that do`,
      );
    const { id, writes } = pending;
    if (isApproved && caller.writer === 'api' && this.#needsMoreThanToken(pending))
      throw new Failure(
        `the token cannot approve what it may have asked for; run "gridwarden approve ${shellWord(id)}"`,
      );
    void record(
      'approval',
      caller,
      `${isApproved ? 'approved' : 'denied'} ${id}`,
      writes.map(({ point }) => point),
    );
    const submission = isApproved ? approvals.approve(id) : undefined;
    return submission
      ? submit(submission)
      : ((await approvals.refuse(id, 'denied', `${caller.user ?? caller.writer} denied it`)) ?? pending);
  }

  alarms(): Alarm[] {
    return this.#daemon.alarms.listed;
  }

  acknowledge(id: string, { writer, user }: Caller): Alarm {
    const alarm = this.#daemon.alarms.acknowledge(id, user ?? writer);
    if (!alarm)
      throw new NotFound(
        `unknown alarm "${id}"; ${suggestion(
          id,
          this.alarms().map((other) => other.id),
        )}`,
      );
    return alarm;
  }

  /** The token's holder makes the `api:` agents, and can have the others act by an order. */
  #needsMoreThanToken({ writer, writes }: AuditRecord): boolean {
    const { limits } = this.#daemon.situation().policy;
    return writer.startsWith('api:') || writes.some(({ point }) => limits.get(point)?.needs_approval.includes('api'));
  }

  #halted(): Halted {
    const { halt, situation } = this.#daemon;
    return { halted: halt.isOn, unsaved: halt.unsaved ?? null, owed: owedViews(situation()) };
  }
}
