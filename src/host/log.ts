import { fstatSync } from 'node:fs';
import { pino } from 'pino';
import type { Clock } from '../core/clock.ts';
import { InvalidInput } from '../core/errors.ts';
import { LOG_LEVELS, type Log, type LogLevel } from '../core/log.ts';
import { printable } from '../core/text.ts';
import { systemClock } from './clock.ts';

/** syslog's priorities, which the journal takes from a `<N>` at the start of a line. */
const PRIORITY: Record<LogLevel, number> = { trace: 7, debug: 7, info: 6, warn: 4, error: 3 };

// A closed pipe or a lost terminal must not take the daemon with it.
process.stderr.on('error', () => undefined);

export type LogOptions = { level: LogLevel; format: 'text' | 'json'; timezone?: string; clock?: Clock };

/** Logs to standard error. */
export function createLog({ level, format, timezone, clock = systemClock }: LogOptions): Log {
  const toJournal = isJournal();
  const timeOfDay = timeOfDayIn(timezone);

  function write(json: string): void {
    const entry = JSON.parse(json) as { level: LogLevel; time: string; msg: string };
    // The journal adds the time and the priority itself.
    const prefix = toJournal
      ? `<${PRIORITY[entry.level]}>`
      : `${timeOfDay(new Date(entry.time))} ${entry.level.toUpperCase().padEnd(5)} `;
    process.stderr.write(
      format === 'json' ? `${toJournal ? prefix : ''}${json}` : `${prefix}${printable(entry.msg)}\n`,
    );
  }

  const logger = pino(
    {
      level,
      base: undefined,
      formatters: { level: (label) => ({ level: label }) },
      timestamp: () => `,"time":"${new Date(clock.now().wall).toISOString()}"`,
    },
    { write },
  );
  const at =
    (name: LogLevel): Log[LogLevel] =>
    (message, fields = {}) =>
      logger[name](fields, '%s', message);
  return { trace: at('trace'), debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}

/** A locale takes 8 MB, and the process's own zone needs none. */
function timeOfDayIn(timeZone: string | undefined): (time: Date) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (time) => {
    if (timeZone === process.env.TZ)
      return [time.getHours(), time.getMinutes(), time.getSeconds()]
        .map((part) => String(part).padStart(2, '0'))
        .join(':');
    format ??= new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium', timeZone });
    return format.format(time);
  };
}

/** The variable is inherited by programs whose output goes elsewhere, so systemd.exec(5) says to compare it. */
function isJournal(): boolean {
  const { dev, ino } = fstatSync(2, { bigint: true });
  return process.env.JOURNAL_STREAM === `${dev}:${ino}`;
}

/** $GRIDWARDEN_LOG wins over the site file. */
export function logLevel(configured: LogLevel): LogLevel {
  const typed = process.env.GRIDWARDEN_LOG?.toLowerCase() || configured;
  const level = LOG_LEVELS.find((name) => name === typed);
  if (!level) throw new InvalidInput(`GRIDWARDEN_LOG is "${typed}"; expected one of ${LOG_LEVELS.join(', ')}`);
  return level;
}
