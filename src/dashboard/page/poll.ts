import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import { get } from './api.ts';

/** How long an answer may take, at the least, before what is shown counts as old. */
const GRACE_MS = 4000;
const RETRY_MS = 3000;
/** How often what is live is asked for. */
export const LIVE_MS = 2000;

/** `data` is the last answer, and came at the browser's time `at`. With a `problem` it is old, or there is none. */
export type Polled<T> = { data?: T; at?: number; problem?: string };

const refreshes = new EventTarget();

/** Has everything on the page ask again now. */
export function refresh(): void {
  refreshes.dispatchEvent(new Event('refresh'));
}

document.addEventListener('visibilitychange', refresh);

let queue: Promise<unknown> = Promise.resolve();

/** A browser has six connections to a host. Slow looks at the past share one, so that the status and a halt find one. */
function inTurn<T>(look: () => Promise<T>): Promise<T> {
  const result = queue.then(look);
  queue = result.catch(() => undefined);
  return result;
}

/** Asks again `everyMs` after each answer, but not while the tab is hidden. With no path it asks nothing. */
export function usePoll<T>(path: string | undefined, everyMs: number): Polled<T> {
  const [polled, setPolled] = useState<Polled<T> & { path?: string }>({});
  useEffect(() => {
    if (path === undefined) return;
    let latest: Polled<T> = {};
    let turn = 0;
    let timers: number[] = [];
    const show = (news: Polled<T>): void => {
      latest = { ...latest, ...news };
      setPolled({ ...latest, path });
    };
    const cancel = (): void => {
      turn++;
      for (const timer of timers) clearTimeout(timer);
    };
    const ask = async (): Promise<void> => {
      cancel();
      if (document.hidden) return;
      const own = turn;
      const graceMs = Math.max(GRACE_MS, everyMs);
      const overdue = (): void => show({ problem: latest.problem ?? 'no answer yet' });
      // A phone that wakes has had no timers.
      if (Date.now() - (latest.at ?? Infinity) > everyMs + graceMs) overdue();
      timers = [window.setTimeout(overdue, graceMs)];
      const look = async (): Promise<Polled<T>> =>
        own === turn ? { data: await get<T>(path), at: Date.now(), problem: undefined } : {};
      const looking = everyMs > LIVE_MS ? inTurn(look) : look();
      const news = await looking.catch((error): Polled<T> => ({ problem: messageOf(error) }));
      if (own !== turn) return;
      cancel();
      show(news);
      timers = [window.setTimeout(ask, news.problem ? RETRY_MS : everyMs)];
    };
    void ask();
    refreshes.addEventListener('refresh', ask);
    return () => {
      cancel();
      refreshes.removeEventListener('refresh', ask);
    };
  }, [path, everyMs]);
  return polled.path === path ? polled : {};
}
