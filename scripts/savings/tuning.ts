import { STEPS_PER_HOUR } from '../../drivers/energyplus/period.ts';
import type { Range, Scenario } from '../../src/simulation/scenario.ts';

export type Pair = { heating: number; cooling: number };

/** A zone under its occupied setpoints: air and operative temperature in each step with people in. */
export type Trace = Pair & { steps: [air: number, operative: number][] };

/** `work` stands in for energy: the kelvin-steps by which the air is pushed further than it was. */
type Outlook = { kh: number; work: number };
type Option = Pair & Outlook;

/** The walls follow the air only in part. */
const OPERATIVE_PER_AIR = 0.8;
/** Air this close to a setpoint is held there by the plant. */
const HELD_K = 0.15;
/** Among setpoints that would make no difference, this prefers the one that asks least. */
const TIE_BREAK = 1e-3;

function grid({ min, max }: Range, step: number): number[] {
  return Array.from({ length: Math.round((max - min) / step) + 1 }, (_, index) =>
    Number((min + index * step).toFixed(2)),
  );
}

/** For cooling. Heating is the same with every temperature negated. */
function outlook(steps: Trace['steps'], sign: 1 | -1, was: number, setpoint: number, edge: number): Outlook {
  const [from, to] = [sign * was, sign * setpoint];
  const total = { kh: 0, work: -TIE_BREAK * to };
  for (const step of steps) {
    const air = sign * step[0];
    const isFloating = air < from - HELD_K;
    const isOutrun = air > from + HELD_K;
    const next = isFloating ? Math.min(air, to) : isOutrun ? Math.max(air, to) : air + to - from;
    total.kh += Math.max(0, sign * (step[1] - edge) + OPERATIVE_PER_AIR * (next - air)) / STEPS_PER_HOUR;
    total.work += air - next;
  }
  return total;
}

function options(trace: Trace, { limits, comfort_c: [low, high] }: Scenario): Option[] {
  const side = (name: keyof Pair, sign: 1 | -1, edge: number): (Outlook & { value: number })[] =>
    grid(limits.occupied[name], limits.resolution_c ?? 0.1).map((value) => ({
      value,
      ...outlook(trace.steps, sign, trace[name], value, edge),
    }));
  const coolings = side('cooling', 1, high);
  return side('heating', -1, low).flatMap((heating) =>
    coolings
      .filter(({ value }) => value - heating.value >= limits.min_gap - 1e-9)
      .map((cooling) => ({
        heating: heating.value,
        cooling: cooling.value,
        kh: heating.kh + cooling.kh,
        work: heating.work + cooling.work,
      })),
  );
}

/**
 * Each zone's setpoints for the next trial. From the most comfortable, it spends the kelvin-hours wherever one saves
 * most work. The forecast is rough, and only steers the search: EnergyPlus judges every proposal.
 */
export function tune(traces: Record<string, Trace>, scenario: Scenario, budgetKh: number): Record<string, Pair> {
  const zones = Object.entries(traces).map(([device, trace]) => {
    const all = options(trace, scenario);
    return { device, all, chosen: all.reduce((a, b) => ((a.kh - b.kh || a.work - b.work) <= 0 ? a : b)) };
  });
  for (;;) {
    const left = Math.max(0, budgetKh - zones.reduce((kh, { chosen }) => kh + chosen.kh, 0));
    let best: { zone: (typeof zones)[number]; option: Option; gain: number } | undefined;
    for (const zone of zones) {
      for (const option of zone.all) {
        const [saved, spent] = [zone.chosen.work - option.work, option.kh - zone.chosen.kh];
        const gain = saved / Math.max(spent, 1e-6);
        if (saved > 0 && spent <= left && gain > (best?.gain ?? 0)) best = { zone, option, gain };
      }
    }
    if (!best) break;
    best.zone.chosen = best.option;
  }
  return Object.fromEntries(zones.map(({ device, chosen: { heating, cooling } }) => [device, { heating, cooling }]));
}
