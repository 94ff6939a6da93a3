import { SIDES } from '../building/zone.ts';
import { formatDuration, MINUTE, parseDuration } from '../core/duration.ts';
import { plural } from '../core/text.ts';
import type { Report, SetpointReport, ZoneReport } from '../report/shape.ts';
import { type Connection, connect, NotRunning } from './connection.ts';
import { print, printJson, type SiteOptions, table } from './output.ts';

const WIDTH = 80;
const SHADOW_CAVEAT = [
  "In shadow mode the comfort is that of the building's own controls, and the",
  'proposals were made without seeing what they would have done to it.',
];

type Options = SiteOptions & { since: string };

export async function report(options: Options): Promise<void> {
  const daemon = connect(options);
  const result = await daemon.get<Report>('/report', { since: options.since }).catch((error: unknown) => {
    if (error instanceof NotRunning) return fromFiles(options);
    throw error;
  });
  if (options.json) printJson(result);
  else print(...reportLines(result, daemon.time));
}

async function fromFiles({ config, since }: Options): Promise<Report> {
  const [{ existingSiteFile }, { loadSite }, { openForReading, reading, tablesOf }, { buildReport }] =
    await Promise.all([
      import('../config/location.ts'),
      import('../config/site.ts'),
      import('../store/database.ts'),
      import('../report/report.ts'),
    ]);
  const { site } = loadSite(existingSiteFile(config));
  const db = openForReading(site.dataDir);
  const tables = reading(db.name, () => tablesOf(db));
  const built = await buildReport(tables, site, Date.now(), parseDuration(since) ?? 0).catch((error: unknown) =>
    reading(db.name, () => {
      throw error;
    }),
  );
  return { ...built, simulated: false };
}

export function reportLines(report: Report, time: Connection['time']): string[] {
  const { site, mode, simulated, from, to, agents, zones, concerns } = report;
  const [start, end] = [from, to].map((iso) => time(iso).slice(0, 16));
  const isShadow = zones.some((zone) => SIDES.some((side) => zone[side]?.mode === 'shadow'));
  return [
    `${site} in ${mode} mode, ${start} to ${end}${simulated ? ' (simulated)' : ''}`,
    ...agents.flatMap(({ id, decisions, choices }) =>
      wrapped(`Agent ${id}: ${plural(decisions, 'decision')}${decisions > 0 ? ` (${listed(choices)})` : ''}`, '', '  '),
    ),
    ...zones.flatMap((zone) => ['', zone.id, ...zoneLines(zone)]),
    '',
    ...(concerns.length > 0 ? ['To look into:', ...concerns.flatMap((text) => wrapped(text, '  - ', '    ')), ''] : []),
    ...(isShadow ? SHADOW_CAVEAT : []),
    'This report measures no saving.',
  ];
}

function zoneLines(zone: ZoneReport): string[] {
  const { comfort, refusals, gaps, model_error_k: error } = zone;
  const { percent, hours_in_use, band_c, too_cold_kh, too_warm_kh } = comfort;
  const fact = (label: string, text: string): string[] => wrapped(text, `  ${label}`.padEnd(12), ' '.repeat(12));
  const rows = SIDES.flatMap((side) => (zone[side] ? setpointRows(side, zone[side]) : []));
  const rates = SIDES.flatMap((side) => (zone[side] ? writes(side, zone[side]) : []));
  const missing = gaps.map(
    ({ point, missing_percent, longest_minutes }) =>
      `${point} ${missing_percent} % (longest ${formatDuration(longest_minutes * MINUTE)})`,
  );
  return [
    ...fact(
      'comfort',
      percent === null
        ? 'unknown: no reading while in use'
        : `${percent} % of ${hours_in_use} h in ${band_c.join('-')} °C; ${too_cold_kh} K·h too cold, ${too_warm_kh} too warm`,
    ),
    ...table([['  setpoint', 'while', 'proposed °C', 'actual °C'], ...rows]),
    ...fact('writes', rates.join(', ')),
    ...fact('refusals', listed(refusals) || 'none'),
    ...fact('gaps', missing.join(', ') || 'none'),
    ...fact('model', error ? `error ${error.latest} K at the end, ${error.mean} K on average` : 'none learned'),
  ];
}

function setpointRows(side: string, { in_use, empty }: SetpointReport): string[][] {
  const shown = (celsius: number | null): string => celsius?.toFixed(1) ?? '-';
  return Object.entries({ 'in use': in_use, empty }).map(([when, compared]) => {
    const { proposed_c, lowest_proposed_c, highest_proposed_c, actual_c } = compared;
    const range = proposed_c === null ? '' : ` (${shown(lowest_proposed_c)} to ${shown(highest_proposed_c)})`;
    return [`  ${side}`, when, shown(proposed_c) + range, shown(actual_c)];
  });
}

function writes(side: string, { writes_per_day, most_writes_in_a_day, max_writes_per_day }: SetpointReport): string {
  const budget = max_writes_per_day === null ? '' : ` of ${max_writes_per_day}`;
  return `${side} ${writes_per_day} a day (most ${most_writes_in_a_day}${budget})`;
}

function listed(counts: Record<string, number>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${name} ${count}`)
    .join(', ');
}

function wrapped(text: string, first: string, rest: string): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - first.length - 1}}(?= |$)|\\S+`, 'g')) ?? [];
  return lines.map((line, index) => (index === 0 ? first : rest) + line);
}
