/** One moment in milliseconds. Schedules and history use `wall`; leases and freshness use `mono`, which never steps. */
export type Instant = { readonly wall: number; readonly mono: number };

export type Clock = { now(): Instant };

/** A clock that moves only when it is told to. */
export function virtualClock(startWall: number): Clock & { advance(ms: number): void } {
  let now: Instant = { wall: startWall, mono: 0 };
  return {
    now: () => now,
    advance(ms: number): void {
      now = { wall: now.wall + ms, mono: now.mono + ms };
    },
  };
}

/** The wall time that a monotonic moment has, as seen from `now`. */
export function wallTime(mono: number, now: Instant): number {
  return Math.round(now.wall + mono - now.mono);
}

/** One step's records, events and log lines all ask for the same few times, and `toISOString` is slow. */
const recent = new Map<number, string>();
const RECENT_TIMES = 8;

export function isoTime(wall: number): string {
  let text = recent.get(wall);
  if (text === undefined) {
    if (recent.size >= RECENT_TIMES) recent.clear();
    text = new Date(wall).toISOString();
    recent.set(wall, text);
  }
  return text;
}
