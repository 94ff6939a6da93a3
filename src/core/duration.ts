export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, min: MINUTE, s: SECOND, ms: 1 };
const PART = /(\d{1,9}(?:\.\d{1,9})?) ?(ms|min|[dhms]) ?/gy;

export const DURATION_HINT = 'a duration with its unit, such as 500ms, 30s, 15m, 2h or 7d';

/** Milliseconds, or undefined where the text is no duration. A bare number is none, since its unit would be a guess. */
export function parseDuration(text: string): number | undefined {
  const typed = text.trim().toLowerCase();
  const parts = [...typed.matchAll(PART)];
  if (typed === '' || parts.map(([whole]) => whole).join('') !== typed) return undefined;
  return Math.round(parts.reduce((ms, [, amount, unit = '']) => ms + Number(amount) * (UNITS[unit] ?? Number.NaN), 0));
}

/** The two largest units, such as `3m29s`. */
export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.max(0, Math.round(ms))}ms`;
  const seconds = Math.round(ms / SECOND);
  const parts = [
    `${Math.floor(seconds / 86_400)}d`,
    `${Math.floor(seconds / 3600) % 24}h`,
    `${Math.floor(seconds / 60) % 60}m`,
    `${seconds % 60}s`,
  ];
  const isUsed = (part: string): boolean => !part.startsWith('0');
  const first = parts.findIndex(isUsed);
  return parts
    .slice(first, first + 2)
    .filter(isUsed)
    .join('');
}
