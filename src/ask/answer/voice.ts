import { DateTime } from 'luxon';
import type { Language } from '../../core/events.ts';
import { formatValue, type Value } from '../../core/point.ts';

const MOST_LISTED = 12;

/** Words, values and times in the user's language and the site's zone. */
export type Voice = {
  say(en: string, zh: string): string;
  value(value: Value | null, unit?: string | null): string;
  time(iso: string): string;
  list(items: readonly string[]): string;
  /** One line each, and a last line for those left out. */
  lines(items: readonly string[]): string[];
};

export function voiceOf(language: Language, zone: string): Voice {
  const say = (en: string, zh: string): string => (language === 'zh' ? zh : en);
  const more = (items: readonly string[], most: number): string[] =>
    items.length > most ? [say(`and ${items.length - most} more`, `另有 ${items.length - most} 项`)] : [];
  return {
    say,
    value(value, unit) {
      if (value === null) return say('no value', '无数值');
      if (typeof value === 'boolean') return value ? say('on (true)', '开 (true)') : say('off (false)', '关 (false)');
      const isSmall = typeof value === 'number' && Math.abs(value) < 1;
      return formatValue(
        typeof value === 'number' ? Number(isSmall ? value.toPrecision(3) : value.toFixed(2)) : value,
        unit,
      );
    },
    time: (iso) => DateTime.fromISO(iso, { zone }).toFormat('yyyy-LL-dd HH:mm', { locale: 'en' }),
    list: (items) => [...items.slice(0, MOST_LISTED), ...more(items, MOST_LISTED)].join(say(', ', '、')),
    lines: (items) => [...items.slice(0, 4 * MOST_LISTED), ...more(items, 4 * MOST_LISTED)],
  };
}
