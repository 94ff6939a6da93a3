import type { SiteFacts } from '../agents/runtime/agent.ts';
import type { Explanation, PointView, Status } from '../api/views.ts';
import type { Instant } from '../core/clock.ts';
import { Failure } from '../core/errors.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import type { Aggregate, HistorySample } from '../store/history.ts';

/** A running site, to look at. Lists are oldest first, and one of over 100,000 items is refused. */
export type SiteView = {
  facts(): SiteFacts;
  now(): Instant;
  /** A glob or a device's name narrows them, and one that matches nothing is an error. */
  points(glob?: string): PointView[];
  history(point: PointId, sinceMs: number): Promise<HistorySample[]>;
  aggregates(point: PointId, sinceMs: number, everyMs: number): Promise<Aggregate[]>;
  /** With no point, of all. */
  audit(point: PointId | undefined, sinceMs: number): Promise<AuditRecord[]>;
  explain(point: PointId): Promise<Explanation>;
  status(): Status;
};

/** The same site, with only some of its points. */
export function narrowed(site: SiteView, granted: ReadonlySet<PointId>): SiteView {
  const refusal = (what: string): Failure => new Failure(`"${what}" is not among the points granted to this agent`);
  function own(point: PointId): PointId {
    if (!granted.has(point)) throw refusal(point);
    return point;
  }
  function trimmed(record: AuditRecord): AuditRecord {
    const isOwn = ({ point }: { point: PointId }): boolean => granted.has(point);
    return { ...record, writes: record.writes.filter(isOwn), findings: record.findings.filter(isOwn) };
  }
  return {
    facts: site.facts,
    now: site.now,
    points(glob) {
      const points = site.points(glob).filter(({ id }) => granted.has(id));
      if (glob && points.length === 0) throw refusal(glob);
      return points;
    },
    history: async (point, sinceMs) => site.history(own(point), sinceMs),
    aggregates: async (point, sinceMs, everyMs) => site.aggregates(own(point), sinceMs, everyMs),
    audit: async (point, sinceMs) =>
      (await site.audit(point && own(point), sinceMs))
        .map(trimmed)
        .filter(({ writes }) => point !== undefined || writes.length > 0),
    status() {
      const status = site.status();
      if (site.points().every(({ id }) => granted.has(id))) return status;
      throw new Failure("the site's status tells of all its points, and this agent is granted only some");
    },
    async explain(point) {
      const { pending, last_write, last_refusal, ...rest } = await site.explain(own(point));
      return {
        ...rest,
        pending: pending.map(trimmed),
        last_write: last_write && trimmed(last_write),
        last_refusal: last_refusal && trimmed(last_refusal),
      };
    },
  };
}
