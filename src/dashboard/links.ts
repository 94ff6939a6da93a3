import type { Metrics } from '../api/metrics.ts';
import type { Operations } from '../api/operations.ts';

/** `not_good` counts the points that are not good now, by their reason. */
export type Links = { not_good: [reason: string, points: number][]; polls_missed?: number; telemetry_dropped?: number };

export function links(operations: Operations, { totals }: Metrics): Links {
  const lacking = operations.points().filter(({ quality }) => quality !== 'good');
  const groups = Map.groupBy(lacking, ({ quality, reason }) => reason ?? quality);
  const total = (name: string): number | undefined => totals.find((own) => own.name === name)?.read();
  return {
    not_good: [...groups].map(([reason, { length }]) => [reason, length]),
    polls_missed: total('polls_missed'),
    telemetry_dropped: total('telemetry_dropped'),
  };
}
