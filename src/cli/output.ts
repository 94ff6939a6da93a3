import { once } from 'node:events';
import { isListedTimezone } from '../config/location.ts';
import { MINUTE } from '../core/duration.ts';
import { printable } from '../core/text.ts';

export type SiteOptions = { config?: string; json?: boolean };

/** A reader that has had enough, such as `head`, is no error. */
export function endWithReader(): void {
  process.stdout.on('error', () => process.exit());
}

export function print(...lines: string[]): void {
  for (const line of lines) console.log(printable(line));
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value));
}

/** Waits for a slow reader, so that a long result is never held in memory. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Prints pages as one JSON array. */
export async function printJsonPages(pages: AsyncIterable<unknown[]>): Promise<void> {
  let opener = '[';
  for await (const items of pages) {
    await write(opener + JSON.stringify(items).slice(1, -1));
    opener = ',';
  }
  await write(opener === '[' ? '[]\n' : ']\n');
}

export function table(rows: readonly string[][]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Shows ISO times in the site's zone, as `2027-01-31 14:05:09`. */
export function localTime(timeZone = 'UTC'): (iso: string) => string {
  // The process's own zone needs no locale, whose loading takes a quarter of a command's time.
  if (isListedTimezone(timeZone)) {
    return (iso) => {
      if (process.env.TZ !== timeZone) process.env.TZ = timeZone;
      const local = Date.parse(iso) - new Date(iso).getTimezoneOffset() * MINUTE;
      return new Date(local).toISOString().slice(0, 19).replace('T', ' ');
    };
  }
  const format = new Intl.DateTimeFormat('sv-SE', {
    dateStyle: 'short',
    timeStyle: 'medium',
    timeZone,
  });
  return (iso) => format.format(new Date(iso));
}
