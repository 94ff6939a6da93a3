// The checker's own reading of a site document. It shares no code with the daemon, so that one mistake is not made twice.

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
export const HOUR = UNIT_MS.h;
export const DAY = UNIT_MS.d;
/** Room for floating-point error, and no more. */
export const EPSILON = 1e-9;

const parsed = new Map();
export function ms(duration = '0s') {
  if (!parsed.has(duration)) {
    const parts = [...duration.matchAll(/(\d+)(ms|s|m|h|d)/g)];
    parsed.set(
      duration,
      parts.reduce((sum, [, count, unit]) => sum + count * UNIT_MS[unit], 0),
    );
  }
  return parsed.get(duration);
}

export const isSetpoint = (limit) => (limit.kind ?? 'setpoint') === 'setpoint';
export const isLive = (site, limit) => site.mode === 'live' && limit.mode !== 'shadow';
export const writersOf = (limit) => limit.writers ?? ['operator'];

/** Lower is stronger. A protection is on no list, and so comes before them all. */
export const rank = (limit, writer) => writersOf(limit).indexOf(writer);

export function holdOf(limit, request) {
  return (
    request.holdMs ?? (limit.default_hold ? ms(limit.default_hold) : Math.min(ms('30m'), ms(limit.max_hold ?? '1d')))
  );
}

export function holds(condition, value) {
  if (condition.above !== undefined) return value > condition.above;
  if (condition.below !== undefined) return value < condition.below;
  return value === condition.is;
}

export function allows({ min = -Infinity, max = Infinity, values }, value) {
  return (typeof value !== 'number' || (value >= min && value <= max)) && (values?.includes(value) ?? true);
}

/** Knows only what the simulated sites use: UTC, ranges of days, and hours within one day. */
export function isOpen(schedule, wall) {
  const day = new Date(wall).getUTCDay();
  const time = new Date(wall).toISOString().slice(11, 16);
  return Object.entries(schedule.weekly).some(([days, spans]) => {
    const [first, last = first] = days.split('-').map((name) => (DAYS.indexOf(name) + 6) % 7);
    const today = (day + 6) % 7;
    return today >= first && today <= last && spans.some((span) => time >= span.slice(0, 5) && time < span.slice(6));
  });
}

/** A register rounds a number to its tenths, and a clamp or a ramp may cut one short. */
export function mayBecome(asked, value, limit) {
  if (asked.value === value) return true;
  return (
    Number.isFinite(asked.value) && (limit.clamp || asked.isRamp || Math.abs(asked.value - value) <= 0.05 + EPSILON)
  );
}
