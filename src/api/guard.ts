// What stands between the TCP port and the API.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import type { Clock } from '../core/clock.ts';
import { MINUTE, SECOND } from '../core/duration.ts';

/** A token `isForPeople` where it opens the dashboard, and the site file has not opened the API to programs. */
export type Access = { token: string; requestsPerMinute: number; isForPeople?: boolean };

const REFUSALS_PER_MINUTE = 60;

/** Those without the token have an allowance of their own, so that they cannot use up its holder's. */
export function guard({ token, requestsPerMinute }: Access, clock: Clock): MiddlewareHandler {
  const [holders, strangers] = [allowance(requestsPerMinute, clock), allowance(REFUSALS_PER_MINUTE, clock)];
  // Pages that poll must not stand in the way of a halt.
  const halts = allowance(requestsPerMinute, clock);
  const expected = digest(token);
  return async (c, next) => {
    const [, shown = ''] = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '') ?? [];
    const isHolder = timingSafeEqual(digest(shown), expected);
    const own = c.req.path === '/api/v1/halt' ? halts : holders;
    const waitMs = isHolder ? own() : strangers();
    if (waitMs > 0) {
      const error = isHolder
        ? `over the limit of ${requestsPerMinute} requests a minute (http.requests_per_minute)`
        : 'too many requests without the right token';
      return c.json({ error }, 429, { 'retry-after': String(Math.ceil(waitMs / SECOND)) });
    }
    if (isHolder) return next();
    const error = 'send the token of http.token_file as "Authorization: Bearer <token>"';
    return c.json({ error }, 401, { 'www-authenticate': 'Bearer' });
  };
}

/** Digests are of one length, so the comparison's time tells nothing of the token. */
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** A bucket that holds a minute's worth. Each call takes one, or says how long to wait for one. */
function allowance(perMinute: number, clock: Clock): () => number {
  const costMs = MINUTE / perMinute;
  let fullAt = -Infinity;
  return () => {
    const { mono } = clock.now();
    const owedMs = Math.max(0, fullAt - mono);
    const waitMs = Math.round(owedMs + costMs - MINUTE);
    if (waitMs <= 0) fullAt = mono + owedMs + costMs;
    return waitMs;
  };
}
