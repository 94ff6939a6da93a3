// Reads what a report needs, a page at a time, and keeps only what it will count.

import type { Site } from '../config/site.ts';
import { MINUTE } from '../core/duration.ts';
import { itemsOf } from '../core/paging.ts';
import type { PointId } from '../core/point.ts';
import { ALREADY_HELD, type AuditRecord, type WriteResult } from '../core/proposal.ts';
import type { Tables } from '../store/database.ts';

export const QUARTER_MS = 15 * MINUTE;

/** The daemon's store, or the database itself while the daemon is down. */
export type Source = {
  [Name in 'readAggregates' | 'readAudit' | 'readBareDecisions']: (
    ...args: Parameters<Tables[Name]>
  ) => ReturnType<Tables[Name]> | Promise<ReturnType<Tables[Name]>>;
};

/** A point's mean in each quarter hour, by its start. A silent one takes the last, for as long as that stays fresh. */
export async function quarterMeans(
  source: Pick<Source, 'readAggregates'>,
  site: Site,
  point: PointId,
  from: number,
): Promise<Map<number, number>> {
  const maxAgeMs = site.policy.points.get(point)?.maxAgeMs ?? 0;
  const grouping = { everyMs: QUARTER_MS, timezone: site.timezone };
  const means = new Map<number, number>();
  let filledTo = 0;
  for await (const { time, mean, not_good } of itemsOf((after) =>
    source.readAggregates(point, { from, after }, grouping),
  )) {
    const start = Date.parse(time);
    for (let at = start; at <= filledTo; at += QUARTER_MS) means.delete(at);
    filledTo = start + (not_good > 0 ? 0 : Math.min(maxAgeMs, 96 * QUARTER_MS));
    for (let at = start; mean !== null && at <= filledTo; at += QUARTER_MS) means.set(at, mean);
  }
  return means;
}

/** What agents asked of one point. */
export type Trail = {
  /** By quarter hour, the last value that an agent held in it. */
  proposed: Map<number, number>;
  writes: number[];
  last?: WriteResult['applied'];
};

export type Trails = { points: Map<PointId, Trail>; refusals: { point: PointId; rule: string }[] };

export async function readTrails(source: Source, from: number): Promise<Trails> {
  const trails: Trails = { points: new Map(), refusals: [] };
  for await (const record of itemsOf((after) => source.readAudit(undefined, { from, after }))) {
    const isAgents = record.cause === 'request' && /^(agent|api):/.test(record.writer);
    if (isAgents) trails.refusals.push(...record.findings.map(({ point, rule }) => ({ point, rule })));
    for (const write of record.writes) {
      const trail = trails.points.get(write.point) ?? { proposed: new Map(), writes: [] };
      trails.points.set(write.point, trail);
      if (write.applied !== null && record.verdict !== 'pending') follow(trail, record, write, isAgents);
    }
  }
  return trails;
}

function follow(trail: Trail, record: AuditRecord, { applied, outcome, detail }: WriteResult, isAgents: boolean): void {
  const at = Date.parse(record.time);
  // In shadow mode a renewal shows only by repeating the value that would have been written.
  const isSent = record.mode === 'live' ? outcome !== 'not_sent' : applied !== trail.last;
  if (isSent && detail !== ALREADY_HELD) trail.writes.push(at);
  trail.last = applied;
  if (!isAgents || typeof applied !== 'number') return;
  const end = record.expires === null ? at : Date.parse(record.expires);
  for (let start = at - (at % QUARTER_MS); start < end; start += QUARTER_MS) trail.proposed.set(start, applied);
}
