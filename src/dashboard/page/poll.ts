import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import { get } from './api.ts';

/** How long an answer may be overdue before what is shown counts as old. */
const GRACE_MS = 4000;
const RETRY_MS = 3000;

/** `data` is the last answer, and came at the browser's time `at`. With a `problem` it is old, or there is none. */
export type Polled<T> = { data?: T; at?: number; problem?: string };

const refreshes = new EventTarget();

/** Has everything on the page ask again now. */
export function refresh(): void {
  refreshes.dispatchEvent(new Event('refresh'));
}

document.addEventListener('visibilitychange', refresh);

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
      // A phone that wakes has had no timers.
      if (Date.now() - (latest.at ?? Infinity) > everyMs + GRACE_MS)
        show({ problem: latest.problem ?? 'no answer yet' });
      timers = [window.setTimeout(() => show({ problem: 'no answer yet' }), GRACE_MS)];
      const news: Polled<T> = await get<T>(path).then(
        (data) => ({ data, at: Date.now(), problem: undefined }),
        (error) => ({ problem: messageOf(error) }),
      );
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
