import { setTimeout as sleep } from 'node:timers/promises';
import { formatValue } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { printable, shellWord } from '../core/text.ts';
import { type Connection, connect, loginName } from './connection.ts';
import { print, printJson, type SiteOptions } from './output.ts';

type SetOptions = SiteOptions & { for?: string; reason?: string; dryRun?: boolean; ramp?: boolean };

const RAMP_CHECK_MS = 500;

export async function set(point: string, value: string, options: SetOptions): Promise<void> {
  const daemon = connect(options);
  const { reason, ramp, dryRun = false } = options;
  const command = { writes: [{ point, value }], for: options.for, reason, ramp, user: loginName() };
  const ask: Ask = (dry_run) => daemon.post('/commands', { ...command, dry_run });
  const { record, isDone } = ramp && !dryRun ? await climb(ask) : { record: await ask(dryRun), isDone: true };
  if (options.json) printJson(record);
  else print(...describe(record, daemon, dryRun));
  if (
    options.for !== undefined &&
    record.verdict !== 'rejected' &&
    record.expires === null &&
    (dryRun || record.outcome === 'confirmed')
  )
    console.error(
      printable(`warning: --for does not apply to ${point}. It has no lease, so NOTHING will switch it back.`),
    );
  process.exitCode = isDone && (dryRun ? record.verdict !== 'rejected' : record.outcome === 'confirmed') ? 0 : 1;
}

type Ask = (isDryRun: boolean) => Promise<AuditRecord>;

/** Each step is a request of its own, so a ramp that is cut off leaves an ordinary lease, which falls back. */
async function climb(ask: Ask): Promise<{ record: AuditRecord; isDone: boolean }> {
  const breaks = ({ findings }: AuditRecord, name: string): boolean => findings.some(({ rule }) => rule === name);
  const reached = new Set<unknown>();
  for (;;) {
    for (
      let trial = await ask(true);
      breaks(trial, 'min_interval') && trial.findings.length === 1;
      trial = await ask(true)
    ) {
      await sleep(RAMP_CHECK_MS);
    }
    const record = await ask(false);
    const [{ point, applied } = { point: '', applied: null }] = record.writes;
    const hasMoved = record.verdict === 'clamped' && (record.outcome === 'confirmed' || record.mode === 'shadow');
    if (record.verdict === 'rejected' && reached.size > 0)
      console.error(printable(`The ramp stops short, and leaves ${point} at ${[...reached].at(-1)}.`));
    if (!hasMoved || !breaks(record, 'max_step')) return { record, isDone: true };
    if (reached.has(applied)) {
      console.error('The ramp gets no further. Where its lease ends between two steps, give a longer --for.');
      return { record, isDone: false };
    }
    reached.add(applied);
    const shadow = record.mode === 'shadow' ? ' (NOT WRITTEN: shadow mode)' : '';
    console.error(printable(`${point} = ${applied}${shadow}, and the next step comes as soon as it may ...`));
  }
}

/** `approve` exits as `set` would for the request itself. */
export async function answer(how: 'approve' | 'deny', id: string, options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const record = await daemon.post<AuditRecord>(`/commands/${encodeURIComponent(id)}/${how}`, { user: loginName() });
  if (options.json) printJson(record);
  else print(...describe(record, daemon));
  process.exitCode = how === 'deny' || record.outcome === 'confirmed' ? 0 : 1;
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

function describe(record: AuditRecord, { time, localTimes }: Connection, isDryRun = false): string[] {
  const { verdict, findings, writes, expires, cause, mode } = record;
  const rules = findings.map(({ rule, point, message }) => {
    const requested = writes.find((write) => write.point === point)?.requested ?? null;
    return `${point}${requested === null ? '' : ` = ${formatValue(requested)}`} (rule ${rule}): ${localTimes(message)}`;
  });
  if (verdict === 'rejected') return rules.map((rule) => `REFUSED ${rule}`);
  const until = expires === null ? '' : `, until ${time(expires)}`;
  const results = writes.map(({ point, applied, outcome, detail }) => {
    const what = `${point} = ${applied === null ? '?' : formatValue(applied)}${cause === 'request' ? '' : ` (${cause.replace('_', '-')})`}`;
    if (isDryRun) return `${what} would be ${verdict}${until}. NOT WRITTEN: this was a dry run.`;
    if (verdict === 'pending')
      return `${what} NOT WRITTEN yet: it waits for "gridwarden approve ${shellWord(record.id)}"${until}`;
    if (mode === 'shadow') return `${what} ${verdict}${until}. NOT WRITTEN: it is in shadow mode.`;
    if (outcome === 'confirmed') return `${what} confirmed${until}${detail ? `; ${detail}` : ''}`;
    return `${what} NOT CONFIRMED (${outcome}): ${detail}`;
  });
  return [...rules.map((rule) => `Clamped ${rule}`), ...results];
}
