import { DAY, MINUTE, SECOND } from '../core/duration.ts';
import { formatValue, sameValue } from '../core/point.ts';
import type { Finding, Submission } from '../core/proposal.ts';
import { goodValue } from '../core/sample.ts';
import { describeCondition, passes } from '../safety/conditions.ts';
import { isProtection, type Protection } from '../safety/limits.ts';
import type { Lease } from '../safety/point-state.ts';
import { type Situation, stateOf, withPartners } from '../safety/situation.ts';
import type { Arbiter } from './arbiter.ts';
import type { Ledger } from './ledger.ts';
import type { Work } from './work.ts';

/** A protection's lease ends with its cause, and not with time. */
const HOLD_MS = 366 * DAY;
const FIRST_RETRY_MS = 2 * SECOND;
const LONGEST_RETRY_MS = MINUTE;
const PASSING_RULES = ['in_flight', 'reloading', 'stopping'];
const INTERLOCK_RULES = ['gap', 'sum', 'forbid'];

type Acting = { protection: Protection; reason: string; tries: number; notBefore: number; obstacle?: string };
type Parts = { ledger: Ledger; arbiter: Arbiter; work: Work; newId(): string };

/** Writes by itself, above every writer and through the same envelope, while a reading is past its threshold. */
export class Protections {
  readonly acting = new Map<string, Acting>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  step(situation: Situation): void {
    const { protections } = situation.policy;
    for (const [name, { protection }] of this.acting) {
      const isSame = JSON.stringify(protection) === JSON.stringify(protections.get(name));
      if (!isSame) this.#standDown(name, 'the site file changed');
    }
    for (const [name, protection] of protections) {
      const value = goodValue(situation.snapshot, protection.point);
      // With no reading it neither starts, ends nor writes: what it has set stays set.
      if (value === undefined) continue;
      const wasActing = this.acting.has(name);
      if (!passes(protection, value, wasActing ? protection.hysteresis : 0)) {
        if (wasActing) this.#standDown(name, `${protection.point} is back at ${formatValue(value)}`);
        continue;
      }
      const reason = `${describeCondition(protection)}, at ${formatValue(value)}`;
      const acting = this.acting.get(name) ?? { protection, reason, tries: 0, notBefore: 0 };
      this.acting.set(name, acting);
      this.#enforce(situation, `protection:${name}`, acting);
    }
  }

  /** What keeps a protection from doing its job. */
  problems({ policy, snapshot }: Situation): string[] {
    return [...policy.protections].flatMap(([name, { point }]) => {
      const problem =
        goodValue(snapshot, point) === undefined ? `${point} has no fresh reading` : this.acting.get(name)?.obstacle;
      return problem === undefined ? [] : `protection:${name} cannot act: ${problem}`;
    });
  }

  #enforce(situation: Situation, writer: string, acting: Acting): void {
    const { arbiter, ledger, work, newId } = this.#parts;
    const writes = Object.entries(acting.protection.write).map(([point, value]) => ({ point, value }));
    const isHeld = writes.every(({ point, value }) => {
      const [lease] = stateOf(situation, point).leases;
      return lease?.writer === writer && sameValue(lease.value, value);
    });
    if (isHeld) acting.obstacle = undefined;
    if (isHeld || situation.snapshot.now.mono < acting.notBefore) return;
    const submission: Submission = { id: newId(), writer, writes, holdMs: HOLD_MS, reason: acting.reason };
    const trial = arbiter.dryRun(submission);
    if (trial.verdict === 'rejected') {
      if (this.#clearWay(situation, writer, trial.findings)) return;
      // One refusal is audited, and none that only says to wait.
      if (acting.obstacle !== undefined || trial.findings.every(({ rule }) => PASSING_RULES.includes(rule))) return;
    }
    acting.notBefore = Number.POSITIVE_INFINITY;
    const attempt = arbiter.submit(submission).then(({ mode, verdict, outcome, findings, writes: results }) => {
      const isDone = verdict !== 'rejected' && (outcome === 'confirmed' || mode === 'shadow');
      acting.obstacle = isDone
        ? undefined
        : (findings[0]?.message ?? results.find(({ detail }) => detail)?.detail ?? outcome);
      acting.tries = isDone ? 0 : acting.tries + 1;
      acting.notBefore =
        ledger.situation().snapshot.now.mono + Math.min(FIRST_RETRY_MS * 2 ** acting.tries, LONGEST_RETRY_MS);
      // Its cause may have passed while the request waited.
      if (this.acting.get(writer.slice('protection:'.length)) !== acting)
        this.#release(writer, acting, 'its cause has passed');
    });
    work.track(attempt);
  }

  /** No writer may hold a protection off through an interlock, so their leases on its partners end. */
  #clearWay(situation: Situation, writer: string, findings: Finding[]): boolean {
    const isWeaker = (lease: Lease): boolean => !isProtection(lease.writer);
    const inTheWay = findings
      .filter(({ rule }) => INTERLOCK_RULES.includes(rule))
      .flatMap(({ point }) => [...withPartners(situation.policy, point)].filter((partner) => partner !== point))
      .filter((partner) => stateOf(situation, partner).leases.some(isWeaker));
    if (inTheWay.length > 0) this.#parts.arbiter.end(inTheWay, isWeaker, `its lease was in the way of ${writer}`);
    return inTheWay.length > 0;
  }

  #standDown(name: string, why: string): void {
    const acting = this.acting.get(name);
    this.acting.delete(name);
    if (acting) this.#release(`protection:${name}`, acting, why);
  }

  #release(writer: string, { protection }: Acting, why: string): void {
    this.#parts.arbiter.end(
      Object.keys(protection.write),
      (lease) => lease.writer === writer,
      `${writer} ends: ${why}`,
    );
  }
}
