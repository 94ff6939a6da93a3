/** Long results come in pages, so that no query keeps a command's commit waiting. */
export type Page<Item> = { items: Item[]; next: string | null };

/** `from` is a wall time. `after` is the `next` of the page before. */
export type Range = { from: number; after?: string };

export type Position = { at: number; row: number };

/** Rows are ordered by time, then by row id. A page starts just past this position. */
export function startOf({ from, after }: Range): Position {
  const [at = from, row = -1] = after?.split(':').map(Number) ?? [];
  return { at, row };
}

export function nextOf(rows: readonly Position[], pageSize: number): string | null {
  const last = rows[pageSize - 1];
  return last ? `${last.at}:${last.row}` : null;
}
