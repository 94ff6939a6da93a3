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
  const { policy, snapshot } = situation;
  for (const [point, limit] of policy.limits) {
    if (!isWatched(limit, stateOf(situation, point))) continue;
    const sample = snapshot.sample(point);
    if (sample.quality === 'good' && modeOf(policy, point) === 'live') {
      const notice = parts.ledger.apply(point, { type: 'observed', value: sample.value, at: sample.at.mono });
      if (notice) parts.work.track(report(situation, point, notice, parts));
    }
    // The end of one lease may hand the point to another that cannot have it.
    for (let count = -1; count !== stateOf(situation, point).leases.length; ) {
      count = stateOf(situation, point).leases.length;
      for (const event of lapses(situation, point)) parts.ledger.apply(point, event);
    }
  }
}

function report(situation: Situation, point: PointId, notice: Notice, { trail, newId }: Parts): Promise<unknown> {
  if (notice.type === 'confirmed_late') return trail.confirmLate(point, notice.id);
  const to = formatValue(notice.to, situation.policy.points.get(point)?.unit);
  const hold = formatDuration(situation.policy.limits.get(point)?.manual_hold ?? 0);
  const reason =
    notice.type === 'changed_back'
      ? `is back at ${to}, so the change at the device no longer counts`
      : `changed at the device, ${formatValue(notice.from)} → ${to}; the lease of ${notice.holder} ends, and agents keep off for ${hold}`;
  return trail.close(
    newRecord(situation, { id: newId(), cause: 'manual_change', writer: 'device', reason }, [unsent(point, notice.to)]),
  );
}
