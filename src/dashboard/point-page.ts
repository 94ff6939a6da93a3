import { z } from 'zod';
import type { Operations } from '../api/operations.ts';
import type { PointView } from '../api/views.ts';
import { isoTime } from '../core/clock.ts';

const PER_PAGE = 15;

export const pointQuery = z.object({
  search: z.string().max(200).default(''),
  not_good: z.stringbool().default(false),
  page: z.coerce.number().int().min(0).default(0),
});

/** `page` and `first` count from 0. */
export type PointPage = { points: PointView[]; total: number; first: number; page: number; pages: number; now: string };

/** Of the points whose ids hold every word of `search`. A page past the last is the last. */
export function pointPage(operations: Operations, query: z.output<typeof pointQuery>): PointPage {
  const words = query.search.toLowerCase().split(/\s+/);
  const ids = [...operations.site().policy.points.keys()]
    .filter((id) => words.every((word) => id.toLowerCase().includes(word)))
    .filter((id) => !query.not_good || operations.point(id).quality !== 'good');
  const pages = Math.max(1, Math.ceil(ids.length / PER_PAGE));
  const page = Math.min(query.page, pages - 1);
  const first = page * PER_PAGE;
  const points = ids.slice(first, first + PER_PAGE).map((id) => operations.point(id));
  return { points, total: ids.length, first, page, pages, now: isoTime(operations.now()) };
}
