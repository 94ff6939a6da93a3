import type { Site } from '../config/site.ts';
import { formatDuration } from '../core/duration.ts';
import { NotFound } from '../core/errors.ts';
import { formatValue } from '../core/point.ts';
import { suggestion } from '../core/suggest.ts';
import { printable } from '../core/text.ts';
import type { Tables } from '../store/database.ts';
import type { DecisionRecord, Proposal } from '../store/decisions.ts';
import { connect, pages } from './connection.ts';
import { printJsonPages, type SiteOptions, write } from './output.ts';
import { describeChoice } from './status.ts';

export async function decisions(id: string, options: SiteOptions & { since: string; full?: boolean }): Promise<void> {
  const { since, full = false } = options;
  const daemon = connect(options);
  const records = pages<DecisionRecord>(daemon, {
    path: `/agents/${encodeURIComponent(id)}/decisions`,
    query: { since },
    read: (tables, range) => tables.readDecisions(id, range),
    checkName: (site, tables) => checkAgent(id, site, tables),
  });
  if (options.json) return printJsonPages(records);

  let isEmpty = true;
  for await (const items of records) {
    const lines = items.flatMap((record) => [
      `${daemon.time(record.time)}  ${headline(record)}`,
      ...[record.reason, ...(full ? details(record).map(daemon.localTimes) : [])].map((line) => `  ${line}`),
    ]);
    await write(lines.map((line) => `${printable(line)}\n`).join(''));
    isEmpty = false;
  }
  if (isEmpty) console.error(printable(`No decisions of ${id} in the last ${since}.`));
}

/** Only the database knows of an agent that came through the API. */
function checkAgent(id: string, { agents }: Site, tables: Tables): void {
  const ids = agents.map((agent) => agent.id);
  if (!ids.includes(id) && !tables.readAgent(`api:${id}`))
    throw new NotFound(`unknown agent "${id}"; ${suggestion(id, ids)}`);
}

function headline(record: DecisionRecord): string {
  const { run_ms, proposals } = record;
  const fates = [...Map.groupBy(proposals, fate)].map(([what, { length }]) => `${length} ${what}`);
  return `${describeChoice(record)} in ${formatDuration(run_ms)}; ${fates.join(', ') || 'nothing proposed'}`;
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
    ...(candidates.length > 0
      ? [`candidates: ${candidates.map(({ name, score }) => `${name} ${score}`).join(', ')}`]
      : []),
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
