import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SiteStatus } from '../routes.ts';
import { between, dateTime } from './format.ts';

export const StatusContext = createContext<SiteStatus | undefined>(undefined);

type Site = SiteStatus & {
  /** By the site's clock, with the date only where it is not today's. */
  clock(time: string): string;
  /** Between a time and the daemon's now, which in a demo is not the browser's. */
  distance(time: string | null): string;
};

/** The daemon's latest status. */
export function useSite(): Site {
  const status = useContext(StatusContext);
  if (!status) throw new Error('this view needs a daemon');
  const today = dateTime(status.time, status.timezone).slice(0, 11);
  return {
    ...status,
    clock: (time) => dateTime(time, status.timezone).replace(today, ''),
    distance: (time) => between(time, status.time),
  };
}
