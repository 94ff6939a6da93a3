import { formatValue } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { type Connection, connect, loginName } from './connection.ts';
import { print, printJson, type SiteOptions } from './output.ts';

type SetOptions = SiteOptions & { for?: string; reason?: string; dryRun?: boolean };

export async function set(point: string, value: string, options: SetOptions): Promise<void> {
  const daemon = connect(options);
  const { reason, dryRun: dry_run } = options;
  const command = { writes: [{ point, value }], for: options.for, reason, dry_run, user: loginName() };
  const record = await daemon.post<AuditRecord>('/commands', command);
  if (options.json) printJson(record);
  else print(...describe(record, daemon, dry_run));
  const isDone = dry_run ? record.verdict !== 'rejected' : record.outcome === 'confirmed';
  process.exitCode = isDone ? 0 : 1;
}

export async function release(point: string, options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const record = await daemon.post<AuditRecord>(`/points/${encodeURIComponent(point)}/release`, { user: loginName() });
  const isFollowed = record.cause !== 'release';
  const isOwed = isFollowed && record.mode === 'live' && record.outcome !== 'confirmed';
  if (options.json) printJson(record);
  else if (isFollowed)
    print(`Released ${point}.`, ...describe(record, daemon), ...(isOwed ? ['It stays owed, and is retried.'] : []));
  else
    print(record.findings[0] ? `Nothing to release on ${point}: ${record.findings[0].message}` : `Released ${point}.`);
  process.exitCode = isOwed || record.verdict === 'rejected' ? 1 : 0;
}

function describe(record: AuditRecord, { time }: Connection, isDryRun = false): string[] {
  const { verdict, findings, writes, expires, cause, mode } = record;
  const rules = findings.map(({ rule, point, message }) => `${point} (rule ${rule}): ${message}`);
  if (verdict === 'rejected') return rules.map((rule) => `REFUSED ${rule}`);
  const until = expires === null ? '' : `, until ${time(expires)}`;
  const results = writes.map(({ point, applied, outcome, detail }) => {
    const what = `${point} = ${applied === null ? '?' : formatValue(applied)}${cause === 'request' ? '' : ` (${cause.replace('_', '-')})`}`;
    if (isDryRun) return `${what} would be ${verdict}${until}. NOT WRITTEN: this was a dry run.`;
    if (mode === 'shadow') return `${what} ${verdict}${until}. NOT WRITTEN: the site is in shadow mode.`;
    if (outcome === 'confirmed') return `${what} confirmed${until}${detail ? `; ${detail}` : ''}`;
    return `${what} NOT CONFIRMED (${outcome}): ${detail}`;
  });
  return [...rules.map((rule) => `Clamped ${rule}`), ...results];
}
