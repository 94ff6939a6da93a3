import { stringify } from 'csv-stringify/sync';
import { formatValue } from '../core/point.ts';
import { printable } from '../core/text.ts';
import type { HistorySample } from '../store/history.ts';
import { connect, pages } from './connection.ts';
import { printJsonPages, type SiteOptions, write } from './output.ts';

const CSV = { escape_formulas: true, cast: { boolean: String } };

export async function history(point: string, options: SiteOptions & { since: string; csv?: boolean }): Promise<void> {
  const daemon = connect(options);
  const samples = pages<HistorySample>(daemon, {
    path: `/points/${encodeURIComponent(point)}/history`,
    query: { since: options.since },
    read: (tables, range) => tables.readHistory(point, range),
  });
  if (options.json) return printJsonPages(samples);

  const line = ({ time, value, quality, reason }: HistorySample): string =>
    `${daemon.time(time)}  ${value === null ? `${quality}${reason ? ` (${reason})` : ''}` : printable(formatValue(value))}\n`;
  let isFirst = true;
  for await (const items of samples) {
    const csv = { ...CSV, header: isFirst, columns: ['time', 'value', 'quality'] };
    await write(options.csv ? stringify(items, csv) : items.map(line).join(''));
    isFirst = false;
  }
  if (isFirst) console.error(printable(`No readings of ${point} in the last ${options.since}.`));
}
