import { formatDuration } from '../core/duration.ts';
import type { LogLevel } from '../core/log.ts';
import { formatValue, sameValue, type Value } from '../core/point.ts';
import { type AuditRecord, callerName, type WriteResult } from '../core/proposal.ts';
import { shellWord } from '../core/text.ts';
import { isProtection } from '../safety/limits.ts';

/** What the log says of one write of a record. `before` is the point's value from before it. */
export function logLine(
  record: AuditRecord,
  write: WriteResult,
  before: Value | undefined,
  unit?: string,
): [LogLevel, string] {
  const { id, cause, writer, user, reason, verdict, findings, expires } = record;
  const { point, requested, applied, outcome, detail } = write;
  const who = callerName(record);
  const isTimed = expires !== null && verdict !== 'pending' && !isProtection(writer);
  const hold = isTimed ? ` for ${formatDuration(Date.parse(expires) - Date.parse(record.time))}` : '';
  const origin = `${cause === 'request' ? `by ${who}${hold}` : cause.replace('_', '-')}${reason ? `: ${reason}` : ''}`;
  const broken = findings
    .filter((finding) => finding.point === point)
    .map(({ rule, message }) => `${rule}: ${message}`);

  if (cause === 'manual_change') return ['info', `${point} ${reason}`];
  if (cause === 'approval') return ['info', `${point}: ${who} ${reason}`];
  if (cause === 'release') return ['info', `${point} ${broken[0] ?? `released by ${who}`}`];
  if (applied === null) {
    const asked = requested === null ? '' : ` ${formatValue(requested, unit)}`;
    const why = broken.join('; ') || 'another write of the request was';
    return ['warn', `${point}${asked} ${cause === 'request' ? 'refused' : 'stays owed'} (${why}); ${origin}`];
  }
  const isChange = !sameValue(before, applied);
  const move = `${point} ${before !== undefined && isChange ? `${formatValue(before)} → ` : ''}${formatValue(applied, unit)}`;
  const rest = `${broken.length > 0 ? `, clamped (${broken.join('; ')})` : ''}; ${origin}`;
  const level = !isChange && cause === 'request' && user === null ? 'debug' : 'info';
  if (verdict === 'pending') return ['info', `${move} waits for "gridwarden approve ${shellWord(id)}"${rest}`];
  if (record.mode === 'shadow') return [level, `${move} NOT WRITTEN (shadow mode)${rest}`];
  if (outcome === 'confirmed') return [level, `${move} confirmed${rest}`];
  return ['warn', `${move} ${outcome.replace('_', ' ')} (${detail})${rest}`];
}
