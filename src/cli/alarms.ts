import type { Alarm } from '../core/events.ts';
import { connect, loginName } from './connection.ts';
import { print, printJson, type SiteOptions, table } from './output.ts';

export const ALARM_COLUMNS = ['ALARM', 'STATE', 'SINCE', 'MESSAGE'];

export function alarmRow(
  { id, active, acknowledged_by: by, since, message }: Alarm,
  time: (iso: string) => string,
): string[] {
  return [
    id,
    `${active ? 'ACTIVE' : 'ended'}, ${by === null ? 'unacknowledged' : `acknowledged by ${by}`}`,
    time(since),
    message,
  ];
}

export async function alarms(id: string | undefined, options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const result =
    id === undefined
      ? await daemon.get<Alarm[]>('/alarms')
      : await daemon.post<Alarm>(`/alarms/${encodeURIComponent(id)}/ack`, { user: loginName() });
  const rows = [result].flat().map((alarm) => alarmRow(alarm, daemon.time));
  if (options.json) printJson(result);
  else print(...(rows.length > 0 ? table([ALARM_COLUMNS, ...rows]) : ['No alarms.']));
}
