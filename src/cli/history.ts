import { stringify } from 'csv-stringify/sync';
import { formatDuration, parseDuration } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import { formatValue } from '../core/point.ts';
import { printable } from '../core/text.ts';
import { isPeriod, PERIOD_HINT } from '../store/calendar.ts';
import type { Aggregate, HistorySample } from '../store/history.ts';
import { checkPoint, connect, pages } from './connection.ts';
import { printJsonPages, type SiteOptions, write } from './output.ts';

const CSV = { escape_formulas: true, cast: { boolean: String } };

type Options = SiteOptions & { since: string; every?: string; csv?: boolean };

export async function history(point: string, options: Options): Promise<void> {
  const { since, every } = options;
  const daemon = connect(options);
  const path = `/points/${encodeURIComponent(point)}/history`;

  async function show<Item extends { time: string }>(
    found: AsyncIterable<Item[]>,
    columns: (keyof Item & string)[],
    describe: (item: Item) => string,
  ): Promise<void> {
    if (options.json) return printJsonPages(found);
    const line = (item: Item): string => `${daemon.time(item.time)}  ${printable(describe(item))}\n`;
    let isFirst = true;
    for await (const items of found) {
      await write(options.csv ? stringify(items, { ...CSV, header: isFirst, columns }) : items.map(line).join(''));
      isFirst = false;
    }
    if (isFirst) console.error(printable(`No readings of ${point} in the last ${since}.`));
  }

  if (every === undefined) {
    const samples = pages<HistorySample>(daemon, {
      path,
      query: { since },
      read: (tables, range) => tables.readHistory(point, range),
      checkName: (site) => checkPoint(point, site),
    });
    return show(samples, ['time', 'value', 'quality'], describeSample);
  }
  const grouping = { everyMs: parseDuration(every) ?? 0, timezone: daemon.timezone };
  if (!isPeriod(grouping.everyMs)) throw new InvalidInput(`--every ${PERIOD_HINT}`);
  const aggregates = pages<Aggregate>(daemon, {
    path,
    query: { since, every },
    read: (tables, range) => tables.readAggregates(point, range, grouping),
    checkName: (site) => checkPoint(point, site),
  });
  return show(aggregates, ['time', 'min', 'mean', 'max', 'count', 'not_good'], describeAggregate);
}

function describeSample({ value, quality, reason, clock_step_ms: step }: HistorySample): string {
  const text = value === null ? `${quality}${reason ? ` (${reason})` : ''}` : formatValue(value);
  if (step === undefined) return text;
  return `${text}  (the clock then stepped ${formatDuration(Math.abs(step))} ${step > 0 ? 'ahead' : 'back'})`;
}

function describeAggregate({ min, mean, max, count, not_good }: Aggregate): string {
  const figures = Object.entries({ min, mean, max }).flatMap(([name, value]) =>
    value === null ? [] : `${name} ${formatValue(value)}`,
  );
  return [...figures, `count ${count}`, ...(not_good > 0 ? [`not good ${not_good}`] : [])].join('  ');
}
