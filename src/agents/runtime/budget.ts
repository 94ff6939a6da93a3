/** Turns of a model that a run may still take, with all the runs that it hands over to. */
export type Budget = { left(): number; spent(): number; spend(): void };

/** What it spends is spent from `outer` too, of which it leaves `reserve` untouched. */
export function budget(most: number, outer?: Budget, reserve = 0): Budget {
  let spent = 0;
  return {
    left: () => Math.min(most - spent, (outer?.left() ?? Infinity) - reserve),
    spent: () => spent,
    spend() {
      spent++;
      outer?.spend();
    },
  };
}
