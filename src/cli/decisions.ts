import { formatDuration } from '../core/duration.ts';
import { formatValue } from '../core/point.ts';
import { printable } from '../core/text.ts';
import type { DecisionRecord, Proposal } from '../store/decisions.ts';
import { connect, pages } from './connection.ts';
import { printJsonPages, type SiteOptions, write } from './output.ts';

export async function decisions(id: string, options: SiteOptions & { since: string; full?: boolean }): Promise<void> {
  const { since, full = false } = options;
  const daemon = connect(options);
  const records = pages<DecisionRecord>(daemon, {
    path: `/agents/${encodeURIComponent(id)}/decisions`,
    query: { since },
    read: (tables, range) => tables.readDecisions(id, range),
  });
  if (options.json) return printJsonPages(records);

  let isEmpty = true;
  for await (const items of records) {
    const lines = items.flatMap((record) => [
      `${daemon.time(record.time)}  ${headline(record)}`,
      ...[record.reason, ...(full ? details(record) : [])].map((line) => `  ${line}`),
    ]);
    await write(lines.map((line) => `${printable(line)}\n`).join(''));
    isEmpty = false;
  }
  if (isEmpty) console.error(printable(`No decisions of ${id} in the last ${since}.`));
}

function headline({ choice, by, run_ms, proposals }: DecisionRecord): string {
  const fates = [...Map.groupBy(proposals, fate)].map(([what, { length }]) => `${length} ${what}`);
  return `${choice}, by ${by} in ${formatDuration(run_ms)}; ${fates.join(', ') || 'nothing proposed'}`;
}

function fate({ verdict, outcome, mode }: Proposal): string {
  if (verdict === undefined) return 'not in the audit trail';
  if (verdict === 'rejected' || verdict === 'pending')
    return verdict === 'pending' ? 'waiting for approval' : 'REFUSED';
  return `${verdict} ${mode === 'shadow' ? 'in shadow' : `and ${outcome?.replace('_', ' ')}`}`;
}

function details({ readings, inputs, candidates, model_problem, proposals }: DecisionRecord): string[] {
  const shown = (value: DecisionRecord['readings'][string]): string =>
    value === null ? 'not good' : formatValue(typeof value === 'number' ? Number(value.toFixed(2)) : value);
  return [
    ...Object.entries({ ...readings, ...inputs }).map(([name, value]) => `saw ${name} = ${shown(value)}`),
    `candidates: ${candidates.map(({ name, score }) => `${name} ${score}`).join(', ')}`,
    ...(model_problem ? [`no model: ${model_problem}`] : []),
    ...proposals.map((proposal) => {
      const writes = proposal.writes?.map(
        ({ point, applied, requested }) => `${point} = ${shown(applied ?? requested)}`,
      );
      const findings = proposal.findings?.map(({ rule, message }) => `; ${rule}: ${message}`) ?? [];
      return `proposed ${writes?.join(', ') ?? proposal.id}: ${fate(proposal)}${findings.join('')}`;
    }),
  ];
}
