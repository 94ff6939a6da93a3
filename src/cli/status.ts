import type { AgentView, DeviceView, Status } from '../api/views.ts';
import type { Decision } from '../core/decision.ts';
import { formatDuration } from '../core/duration.ts';
import { formatValue } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { ALARM_COLUMNS, alarmRow } from './alarms.ts';
import { connect } from './connection.ts';
import { nameOf } from './demand/demand.ts';
import { POOL_COLUMNS, poolRows } from './model/pool-rows.ts';
import { print, printJson, type SiteOptions, table } from './output.ts';

/** So that it stays one screen on a large site. `--json` has everything. */
const MOST_ROWS = 12;

export async function status(options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const now = await daemon.get<Status>('/status');
  if (options.json) return printJson(now);

  const { health, devices, leases, owed, agents, models } = now;
  const mode = now.mode === 'live' ? 'LIVE' : 'SHADOW (nothing is written)';
  const since = (iso: string): string => formatDuration(Math.abs(Date.parse(now.time) - Date.parse(iso)));
  const label = `${now.simulated ? '  SIMULATED' : ''}${now.halted ? '  HALTED' : ''}`;
  print(
    `${now.site}${label}  mode ${mode}  health ${health.status}  up ${formatDuration(now.uptime_s * 1000)}  ${daemon.time(now.time)}`,
  );
  print(...cut('problems' in health ? health.problems.map((problem) => `  ! ${problem}`) : []));
  if (now.backlog > 0) print(`  ${now.backlog} messages wait to be sent to SCADA`);
  const asks = now.demand.map(
    (ask) => `  demand: ${nameOf(ask)} by ${ask.writer}, ends in ${since(ask.to)} (${ask.id})`,
  );
  print(...cut(asks));

  const troubleFirst = devices.toSorted((a, b) => Number(isWell(a)) - Number(isWell(b)));
  section(
    ['DEVICE', 'DRIVER', 'STATE', 'GOOD POINTS', 'LAST GOOD', 'ERRORS', 'LATENCY'],
    troubleFirst.map((d) => [
      d.id,
      d.driver,
      d.state,
      `${d.good_points}/${d.points}`,
      d.last_good ? `${since(d.last_good)} ago` : 'never',
      String(d.errors ?? '-'),
      d.latency_ms === null ? '-' : `${d.latency_ms}ms`,
    ]),
  );
  if (now.buses.length > 0) {
    const busiestFirst = now.buses.toSorted((a, b) => b.load_percent - a.load_percent);
    section(
      ['BUS', 'LOAD'],
      busiestFirst.map(({ name, load_percent }) => [name, `${load_percent} %`]),
    );
  }
  section(
    ['LEASE', 'VALUE', 'HOLDER', 'ENDS IN', 'REASON'],
    leases.map((l) => [
      l.point,
      formatValue(l.value, l.unit),
      l.writer + (l.in_force ? '' : ' (outranked)'),
      l.writer.startsWith('protection:') ? '-' : since(l.expires),
      l.reason,
    ]),
  );
  if (owed.length > 0) {
    section(
      ['OWED', 'VALUE', 'REASON'],
      owed.map(({ point, value, reason }) => [point, String(value ?? 'unknown'), reason]),
    );
  }
  if (now.pending.length > 0) {
    const asked = ({ writes }: AuditRecord): string =>
      writes.map(({ point, applied }) => `${point} = ${applied}`).join(', ');
    section(
      ['TO APPROVE', 'WRITES', 'BY', 'ENDS IN', 'REASON'],
      now.pending.map((p) => [p.id.slice(0, 8), asked(p), p.writer, since(p.expires ?? now.time), p.reason]),
    );
  }
  if (now.alarms.length > 0)
    section(
      ALARM_COLUMNS,
      now.alarms.map((alarm) => alarmRow(alarm, daemon.time)),
    );
  section(
    AGENT_COLUMNS,
    agents.map((agent) => agentRow(agent, daemon.time)),
  );
  if (models.length > 0) section(POOL_COLUMNS, poolRows(models, daemon.time));
}

export const AGENT_COLUMNS = ['AGENT', 'TYPE', 'STATUS', 'RUNS', 'LAST DECISION'];

/** The choice, and who made it where there was more than one. */
export function describeChoice({ choice, by, candidates }: Pick<Decision, 'choice' | 'by' | 'candidates'>): string {
  return candidates.length > 1 ? `${choice}, by ${by}` : choice;
}

export function agentRow(
  { agent_id, type, status, runs, last_decision: last }: AgentView,
  time: (iso: string) => string,
): string[] {
  return [agent_id, type, status, String(runs), last ? `${describeChoice(last)}, at ${time(last.time)}` : 'none'];
}

function isWell({ state, points, good_points }: DeviceView): boolean {
  return state === 'up' && good_points === points;
}

function section(columns: string[], rows: string[][]): void {
  print('', ...(rows.length === 0 ? [`No ${columns[0]?.toLowerCase()}s.`] : cut(table([columns, ...rows]))));
}

function cut(lines: string[]): string[] {
  const rest = lines.length - MOST_ROWS;
  return rest > 1 ? [...lines.slice(0, MOST_ROWS), `and ${rest} more; --json lists them all`] : lines;
}
