import { isoTime, wallTime } from '../core/clock.ts';
import type { Point } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { modeOf } from '../safety/limits.ts';
import { limitNow, stateOf } from '../safety/situation.ts';
import { leaseViews, type Observables, owedViews, pointView } from './status.ts';
import type { Explanation } from './views.ts';

export function explain(
  daemon: Observables,
  point: Point,
  last: { write?: AuditRecord; refusal?: AuditRecord },
): Explanation {
  const situation = daemon.situation();
  const { policy, snapshot } = situation;
  const widest = policy.limits.get(point.id);
  const limit = widest && limitNow(situation, widest, true);
  const { restore, manualUntil = -Infinity, leases } = stateOf(situation, point.id);
  const isOwn = (view: { point: string }): boolean => view.point === point.id;
  return {
    ...pointView(point, snapshot),
    now: isoTime(snapshot.now.wall),
    mode: modeOf(policy, point.id),
    halted: daemon.halt.isOn,
    limit: limit
      ? {
          kind: limit.kind,
          min: limit.min ?? null,
          max: limit.max ?? null,
          max_step: limit.max_step ?? null,
          values: limit.values ?? null,
          narrowed: limit.because?.().trim() ?? null,
          writers: limit.writers,
        }
      : null,
    leases: leaseViews(situation).filter(isOwn),
    fallback: limit?.fallback ?? null,
    restores_to: (limit?.fallback === 'restore' && leases.length > 0 ? restore : undefined) ?? null,
    owed: owedViews(situation).find(isOwn) ?? null,
    agents_kept_off_until: manualUntil > snapshot.now.mono ? isoTime(wallTime(manualUntil, snapshot.now)) : null,
    pending: daemon.approvals.waiting.filter(({ writes }) => writes.some(isOwn)),
    last_write: last.write ?? null,
    last_refusal: last.refusal ?? null,
  };
}
