import { setTimeout as sleep } from 'node:timers/promises';
import type { PointView, Status } from '../api/views.ts';
import { formatDuration, SECOND } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import { excerpt } from '../core/parse.ts';
import { formatValue } from '../core/point.ts';
import { connect } from './connection.ts';
import { print, printJson, type SiteOptions, table } from './output.ts';

/** One long text must not widen every row. `--json` has it whole. */
const MAX_VALUE_CHARACTERS = 60;

type Options = SiteOptions & { watch?: boolean; csv?: boolean };

export async function points(glob: string | undefined, options: Options): Promise<void> {
  if (options.csv && (options.json || options.watch))
    throw new InvalidInput('--csv goes with neither --json nor --watch');
  if (options.csv) return (await import('./point-list.ts')).pointList(glob, options.config);
  const daemon = connect(options);
  do {
    const views = await daemon.get<PointView[]>('/points', { match: glob });
    if (options.json) {
      printJson(views);
    } else {
      const { time, simulated } = await daemon.get<Status>('/status');
      if (options.watch) console.clear();
      print(`${daemon.time(time)}${simulated ? '  SIMULATED' : ''}`, ...pointTable(views, time));
    }
  } while (options.watch && (await sleep(SECOND, true)));
}

/** Ages are counted from `now`, which is the daemon's time. */
export function pointTable(views: PointView[], now: string): string[] {
  const rows = views.map(({ id, value, unit, quality, reason, time }) => [
    id,
    value === null ? '-' : excerpt(formatValue(value, unit), MAX_VALUE_CHARACTERS),
    reason ? `${quality} (${reason})` : quality,
    time === null ? '-' : formatDuration(Date.parse(now) - Date.parse(time)),
  ]);
  return table([['POINT', 'VALUE', 'QUALITY', 'AGE'], ...rows]);
}
