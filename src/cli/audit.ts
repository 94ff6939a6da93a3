import { formatValue } from '../core/point.ts';
import { type AuditRecord, callerName, type WriteResult } from '../core/proposal.ts';
import { printable } from '../core/text.ts';
import { checkPoint, connect, pages } from './connection.ts';
import { printJsonPages, type SiteOptions, write } from './output.ts';

export async function audit(options: SiteOptions & { since: string; point?: string }): Promise<void> {
  const { since, point } = options;
  const daemon = connect(options);
  const records = pages<AuditRecord>(daemon, {
    path: '/audit',
    query: { since, point },
    read: (tables, range) => tables.readAudit(point, range),
    checkName: (site) => checkPoint(point, site),
  });
  if (options.json) return printJsonPages(records);

  let isEmpty = true;
  for await (const items of records) {
    const lines = items.flatMap((record) =>
      recordLines(record, point).map((line) => `${daemon.time(record.time)}  ${printable(daemon.localTimes(line))}\n`),
    );
    await write(lines.join(''));
    isEmpty = false;
  }
  if (isEmpty) console.error(printable(`No records${point ? ` for ${point}` : ''} in the last ${since}.`));
}

export function recordLines(record: AuditRecord, point: string | undefined): string[] {
  if (record.writes.length === 0) return [`${origin(record)}  ${record.reason}`];
  return record.writes
    .filter((entry) => point === undefined || entry.point === point)
    .map((entry) => describe(record, entry));
}

function origin({ cause, writer, user }: AuditRecord): string {
  return `${cause.replace('_', ' ')} by ${callerName({ writer, user })}`;
}

function describe(record: AuditRecord, { point, requested, applied, outcome, detail }: WriteResult): string {
  const { reason, verdict, findings } = record;
  const value = applied ?? requested;
  const rules = findings.filter((finding) => finding.point === point).map(({ rule, message }) => `${rule}: ${message}`);
  const notes = [...rules, ...(detail ? [detail] : [])].join('; ');
  const isWrite = applied !== null;
  const passed = verdict === 'pending' ? 'WAITING FOR APPROVAL' : isWrite && outcome.replace('_', ' ');
  return [
    `${point}${value === null ? '' : ` = ${formatValue(value)}`}`,
    origin(record),
    verdict === 'rejected' ? 'REFUSED' : passed,
    notes && `(${notes})`,
    reason && JSON.stringify(reason),
  ]
    .filter(Boolean)
    .join('  ');
}
