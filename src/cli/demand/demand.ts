import { formatDuration, MINUTE } from '../../core/duration.ts';
import type { Placed } from '../../demand/desk.ts';
import type { Outcome } from '../../demand/outcome.ts';
import type { RequestView } from '../../demand/request.ts';
import { type Connection, connect, loginName } from '../connection.ts';
import { print, printJson, type SiteOptions, table } from '../output.ts';

type PlaceOptions = SiteOptions & { from?: string; to?: string; for?: string; reason?: string; fleet?: boolean };

export function nameOf({ kw, fleet }: RequestView): string {
  return `${fleet ? 'fleet ' : ''}${kw === null ? 'event' : `cap ${kw} kW`}`;
}

export async function place(kw: number | undefined, options: PlaceOptions): Promise<void> {
  const { from, to, reason, fleet } = options;
  const daemon = connect(options);
  const body = { kw, from, to, for: options.for, reason, fleet, user: loginName() };
  const placed = await daemon.post<Placed>(kw === undefined ? '/demand/event' : '/demand/cap', body);
  if (options.json) return printJson(placed);
  print(
    `${placed.id}: ${nameOf(placed)}, from ${daemon.time(placed.from)} to ${daemon.time(placed.to)}`,
    ...placed.warnings.map((warning) => `WARNING: ${warning}`),
  );
}

export async function cancel(request: string | undefined, options: SiteOptions): Promise<void> {
  const result = await connect(options).post<{ cancelled: RequestView[] }>('/demand/cancel', {
    request,
    user: loginName(),
  });
  if (options.json) printJson(result);
  else print(...result.cancelled.map((view) => `${view.id}: ${nameOf(view)}, cancelled`));
}

export async function list(options: SiteOptions & { since: string }): Promise<void> {
  const daemon = connect(options);
  const requests = await daemon.get<(RequestView & Outcome)[]>('/demand', { since: options.since });
  if (options.json) printJson(requests);
  else if (requests.length === 0) console.error(`No requests to come, or in the last ${options.since}.`);
  else
    print(
      ...table([['ID', 'REQUEST', 'FROM', 'FOR', 'STATE', 'METER'], ...requests.map((view) => row(view, daemon.time))]),
    );
}

function row(view: RequestView & Outcome, time: Connection['time']): string[] {
  const { id, from, to, state, peak_kw, minutes_over, minutes_unmeasured } = view;
  const lasting = (minutes: number): string => formatDuration(minutes * MINUTE);
  const meter = [
    minutes_over ? `NOT HELD for ${lasting(minutes_over)}` : minutes_over === 0 && minutes_unmeasured === 0 && 'held',
    peak_kw !== null && `peak ${peak_kw} kW`,
    minutes_unmeasured > 0 && `no reading for ${lasting(minutes_unmeasured)}`,
  ];
  const ms = Date.parse(to) - Date.parse(from);
  return [
    id,
    nameOf(view),
    time(from).slice(0, 16),
    ms > 0 ? formatDuration(ms) : '-',
    state,
    meter.filter(Boolean).join(', '),
  ];
}
