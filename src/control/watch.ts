import { formatDuration } from '../core/duration.ts';
import { formatValue, type PointId } from '../core/point.ts';
import { lapses } from '../safety/fallbacks.ts';
import type { Notice } from '../safety/leases.ts';
import { modeOf } from '../safety/limits.ts';
import { isWatched } from '../safety/point-state.ts';
import { type Situation, stateOf } from '../safety/situation.ts';
import type { Ledger } from './ledger.ts';
import { newRecord, unsent } from './records.ts';
import type { Trail } from './trail.ts';
import type { Work } from './work.ts';

type Parts = { ledger: Ledger; trail: Trail; work: Work; newId(): string };

/** Shows the reducer what the devices hold and what has lapsed, and records what it notices. */
export function watchPoints(situation: Situation, parts: Parts): void {
  for (const point of situation.policy.limits.keys()) {
    if (!isWatched(stateOf(situation, point))) continue;
    show('observed', situation, point, parts);
    // The end of one lease may hand the point to another that cannot have it.
    for (let count = -1; count !== stateOf(situation, point).leases.length; ) {
      count = stateOf(situation, point).leases.length;
      for (const event of lapses(situation, point)) parts.ledger.apply(point, event);
    }
  }
}

/** Takes a reading as it comes, since another may replace it before the next step. */
export function readPoints(points: readonly PointId[], parts: Parts): void {
  const situation = parts.ledger.situation();
  for (const point of points) show('read', situation, point, parts);
}

function show(type: 'read' | 'observed', situation: Situation, point: PointId, parts: Parts): void {
  const sample = situation.snapshot.sample(point);
  if (sample.quality !== 'good' || modeOf(situation.policy, point) !== 'live') return;
  const notice = parts.ledger.apply(point, { type, value: sample.value, at: sample.at.mono });
  if (notice) parts.work.track(report(situation, point, notice, parts));
}

function report(situation: Situation, point: PointId, notice: Notice, { trail, newId }: Parts): Promise<unknown> {
  if (notice.type === 'confirmed_late') return trail.confirmLate(point, notice.id);
  const to = formatValue(notice.to, situation.policy.points.get(point)?.unit);
  const hold = formatDuration(situation.policy.limits.get(point)?.manual_hold ?? 0);
  const reason =
    notice.type === 'changed_back'
      ? `is back at ${to}, so the change at the device no longer counts`
      : `changed at the device, ${formatValue(notice.from)} → ${to}; ${notice.holder ? `the lease of ${notice.holder} ends, and ` : ''}agents keep off for ${hold}`;
  return trail.close(
    newRecord(situation, { id: newId(), cause: 'manual_change', writer: 'device', reason }, [unsent(point, notice.to)]),
  );
}
