import { sum } from '../../core/arithmetic.ts';

/** It runs in every period, at a cost per hour of `fixedCost + costPerMwh·P + costPerMw2h·P²`. */
export type Unit = {
  name: string;
  pMinMw: number;
  pMaxMw: number;
  costPerMwh: number;
  /** Not below zero. */
  costPerMw2h?: number | undefined;
  fixedCost?: number | undefined;
  /** Up or down. Absent, it has no limit. */
  rampMwPerMin?: number | undefined;
  /** Its output one step before the first period. Absent, the first period is free of the ramp. */
  initialMw?: number | undefined;
};

/** `outputsMw` is in the order of the units. There is no price where no unit can move. */
export type Sharing = { outputsMw: number[]; pricePerMwh: number | undefined };

export function hourlyCost({ fixedCost = 0, costPerMwh, costPerMw2h = 0 }: Unit, mw: number): number {
  return fixedCost + costPerMwh * mw + costPerMw2h * mw * mw;
}

export function marginalCost({ costPerMwh, costPerMw2h = 0 }: Unit, mw: number): number {
  return costPerMwh + 2 * costPerMw2h * mw;
}

/** A unit with a linear cost gives anything within its limits at its own price; `atTie` says which end to take. */
function supply(unit: Unit, price: number, atTie: 'pMinMw' | 'pMaxMw'): number {
  const [first, last] = [marginalCost(unit, unit.pMinMw), marginalCost(unit, unit.pMaxMw)];
  if (first === last && price === first) return unit[atTie];
  if (price <= first || price >= last) return price <= first ? unit.pMinMw : unit.pMaxMw;
  return unit.pMinMw + ((price - first) / (last - first)) * (unit.pMaxMw - unit.pMinMw);
}

/**
 * The exact optimum of one period whose load is within the units' limits. The price is that of the next MW, or of the
 * last at full output. Units of equal cost share in proportion to their range.
 */
export function meritOrder(units: readonly Unit[], loadMw: number): Sharing {
  const prices = units
    .filter(({ pMinMw, pMaxMw }) => pMaxMw > pMinMw)
    .flatMap((unit) => [marginalCost(unit, unit.pMinMw), marginalCost(unit, unit.pMaxMw)])
    .sort((a, b) => a - b);
  if (prices.length === 0) return { outputsMw: units.map(({ pMinMw }) => pMinMw), pricePerMwh: undefined };

  // The supply curve is straight between these corners, two to a price.
  const corner = (index: number): { price: number; outputs: number[] } => {
    const price = distinct[index >> 1]!;
    return { price, outputs: units.map((unit) => supply(unit, price, index % 2 ? 'pMaxMw' : 'pMinMw')) };
  };
  const distinct = [...new Set(prices)];
  let [below, above] = [0, 2 * distinct.length - 1];
  while (above - below > 1) {
    const middle = (below + above) >> 1;
    if (sum(corner(middle).outputs) <= loadMw) below = middle;
    else above = middle;
  }
  const [from, to] = [corner(below), corner(above)];
  const width = sum(to.outputs) - sum(from.outputs);
  const share = width > 0 ? Math.min(1, Math.max(0, (loadMw - sum(from.outputs)) / width)) : 0;
  return {
    outputsMw: from.outputs.map((mw, index) => mw + share * (to.outputs[index]! - mw)),
    pricePerMwh: from.price + share * (to.price - from.price),
  };
}
