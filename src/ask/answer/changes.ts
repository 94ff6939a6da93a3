import { formatDuration } from '../../core/duration.ts';
import { formatValue, type PointId, type Value } from '../../core/point.ts';
import type { AuditRecord } from '../../core/proposal.ts';
import type { Change } from '../plan.ts';
import type { Voice } from './voice.ts';

export type Lookup = (point: PointId) => { value: Value | null; unit: string | null } | undefined;

/** The change as understood. A value that will be written is never rounded for show. */
export function understood(change: Change, { say, value: show }: Voice, lookUp: Lookup): string[] {
  if (change.action === 'release') {
    return change.points.map((point) => say(`Release your hold on ${point}.`, `释放您对 ${point} 的保持。`));
  }
  const hold = change.hold_ms && formatDuration(change.hold_ms);
  return change.writes.map(({ point, value, typed }) => {
    const { value: now = null, unit } = lookUp(point) ?? {};
    const to = `${typeof value === 'number' ? formatValue(value, unit) : show(value)}${typed ? ` (${typed})` : ''}`;
    return say(
      `Set ${point} from ${show(now, unit)} to ${to}${hold ? ` for ${hold}` : ''}.`,
      `将 ${point} 从 ${show(now, unit)} 设为 ${to}${hold ? `，保持 ${hold}` : ''}。`,
    );
  });
}

function findingLines({ findings }: AuditRecord): string[] {
  return findings.map(({ rule, point, message }) => `${point} (${rule}): ${message}`);
}

/** What the envelope says of it beforehand. */
export function trialLines(trial: AuditRecord, { say, time }: Voice): string[] {
  const { verdict, expires, mode, writes } = trial;
  if (verdict === 'rejected')
    return [
      say('The envelope refuses this, so nothing was changed:', '安全限值拒绝了该更改，未做任何更改：'),
      ...findingLines(trial),
    ];
  const applied = writes.map(({ point, applied }) => `${point} = ${applied}`).join(', ');
  return [
    ...(verdict === 'clamped'
      ? [say(`The envelope would clamp it to ${applied}:`, `安全限值会将其限制为 ${applied}：`), ...findingLines(trial)]
      : []),
    verdict === 'pending'
      ? say('It would wait for approval.', '该更改需要等待批准。')
      : expires && say(`It would hold until ${time(expires)}.`, `将保持到 ${time(expires)}。`),
    mode === 'shadow' &&
      say('This is shadow mode, so it would be recorded and NOT WRITTEN.', '当前为影子模式，只记录，不写入。'),
  ].filter((line) => typeof line === 'string');
}

export function outcomeLines(record: AuditRecord, { say, time, value }: Voice, lookUp: Lookup): string[] {
  const { verdict, mode, expires, id, cause } = record;
  if (verdict === 'rejected') return findingLines(record).map((line) => say('REFUSED ', '已拒绝 ') + line);
  const until = expires ? say(`, until ${time(expires)}`, `，直到 ${time(expires)}`) : '';
  const results = record.writes.map(({ point, applied, outcome, detail }) => {
    const released = cause === 'request' ? '' : say(`Released ${point}. `, `已释放 ${point}。`);
    if (cause === 'release') return released.trim();
    const what = `${released}${point} = ${value(applied, lookUp(point)?.unit)}`;
    if (verdict === 'pending')
      return (
        what +
        say(` NOT WRITTEN yet: it waits for "gridwarden approve ${id}".`, ` 尚未写入：等待“gridwarden approve ${id}”。`)
      );
    if (mode === 'shadow') return what + say(' NOT WRITTEN: it is in shadow mode.', ' 未写入：当前为影子模式。');
    if (outcome === 'confirmed') return what + say(` confirmed${until}.`, ` 已确认${until}。`);
    return `${what} ${say('NOT CONFIRMED', '未确认')} (${outcome})${detail ? `: ${detail}` : ''}`;
  });
  return [...findingLines(record), ...results];
}
