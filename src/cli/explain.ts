import type { Explanation } from '../api/views.ts';
import { formatDuration } from '../core/duration.ts';
import { formatValue, type Value } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { shellWord } from '../core/text.ts';
import { recordLines } from './audit.ts';
import { connect } from './connection.ts';
import { print, printJson, type SiteOptions, table } from './output.ts';

export async function explain(point: string, options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const found = await daemon.get<Explanation>(`/points/${encodeURIComponent(point)}/explain`);
  if (options.json) return printJson(found);

  const { value, quality, reason, time, limit, leases, owed, agents_kept_off_until: keptOff } = found;
  const show = (shown: Value): string => formatValue(shown, found.unit);
  const apart = (iso: string): string => formatDuration(Math.abs(Date.parse(iso) - Date.parse(found.now)));
  const audited = (record: AuditRecord | null): string =>
    record ? `${daemon.time(record.time)}  ${daemon.localTimes(recordLines(record, point)[0] ?? '')}` : 'none';
  const reading = value === null ? `no value: ${quality}${reason ? ` (${reason})` : ''}` : show(value);
  const rows = [['value', `${reading}${time ? `, read ${apart(time)} ago` : ''}`]];
  if (!limit)
    return print(
      ...table([
        ...rows,
        ['limit', 'none, so gridwarden never writes it'],
        ['last refusal', audited(found.last_refusal)],
      ]),
    );

  for (const { writer, value: held, expires, in_force, reason: why } of leases) {
    const until = writer.startsWith('protection:')
      ? 'its cause has passed'
      : `${daemon.time(expires)} (in ${apart(expires)})`;
    rows.push([in_force ? 'held by' : 'next in line', `${writer} at ${show(held)} until ${until}${why && `: ${why}`}`]);
  }
  if (leases.length === 0) rows.push(['held by', 'nobody']);
  if (found.halted) rows.push(['site', 'HALTED, so only protections may write']);
  if (found.mode === 'shadow') rows.push(['mode', 'shadow, so nothing is written']);
  if (owed)
    rows.push(['OWED', `${owed.value ?? 'unknown'}, since ${owed.reason}${owed.obstacle ? `; ${owed.obstacle}` : ''}`]);
  if (keptOff) rows.push(['changed', `at the device, so agents keep off until ${daemon.time(keptOff)}`]);
  for (const { id, writer } of found.pending)
    rows.push(['waiting', `${writer}, for "gridwarden approve ${shellWord(id)}"`]);
  const bounds = [
    limit.values?.map(show).join(', '),
    limit.min !== null && `at least ${show(limit.min)}`,
    limit.max !== null && `at most ${show(limit.max)}`,
    limit.max_step !== null && `in steps of up to ${limit.max_step}`,
    limit.narrowed,
    `for ${limit.writers.join(', ')}`,
  ];
  rows.push(['limit', bounds.filter(Boolean).join('; ')], ['fallback', describeFallback(found, show)]);
  print(...table([...rows, ['last write', audited(found.last_write)], ['last refusal', audited(found.last_refusal)]]));
}

function describeFallback(
  { fallback, restores_to: earlier, limit }: Explanation,
  show: (value: Value) => string,
): string {
  if (fallback === null) return `none, as for any ${limit?.kind}`;
  if (fallback === 'hold') return 'hold: it stays as it is';
  return fallback === 'restore' ? `restore${earlier === null ? '' : `, to ${show(earlier)}`}` : show(fallback);
}
