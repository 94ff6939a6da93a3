export type Band = readonly [low: number, high: number];

/** What a zone must be kept at, at one moment. */
export type Need = { inUse: boolean; band: Band };

/** A change to what zones need, from one wall time up to another. With no `zones` it covers them all. */
export type Goal = {
  zones?: readonly string[];
  from: number;
  to: number;
  inUse?: boolean;
  /** Kelvins added to the lower and to the upper end of the comfort band. */
  shift?: readonly [low: number, high: number];
};

/** Shifts add up, and the last goal that says whether the zone is in use decides that. */
export function withGoals(usual: Need, goals: readonly Goal[], zone: string, wall: number): Need {
  let { inUse } = usual;
  let [low, high] = usual.band;
  for (const goal of goals) {
    if (wall < goal.from || wall >= goal.to || goal.zones?.includes(zone) === false) continue;
    inUse = goal.inUse ?? inUse;
    low += goal.shift?.[0] ?? 0;
    high += goal.shift?.[1] ?? 0;
  }
  return { inUse, band: low <= high ? [low, high] : [(low + high) / 2, (low + high) / 2] };
}
