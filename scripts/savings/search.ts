import { SETPOINTS } from '../../drivers/energyplus/zones.ts';
import type { Scenario } from '../../src/simulation/scenario.ts';
import { type Trace, tune } from './tuning.ts';

type Schedule = Scenario['schedule'];

export type Trial = { schedule: Schedule; hvac_kwh: number; discomfort_kh: number; traces: Record<string, Trace> };

/** The last never sets back. */
const EARLY_STARTS = ['0m', '30m', '1h', '2h', '3h', '5h', '8h', '7d'];
const FIRST_START = 2;
const ROUNDS = 3;
const NUDGES_K = [0.2, 0.5, 1];
/** As a share of the budget. */
const NEAR_MISS = 0.25;

/** Within the budget the least energy wins, and outside it the least discomfort. */
function bestOf(trials: Trial[], budgetKh: number): Trial {
  const excess = ({ discomfort_kh }: Trial): number => Math.max(0, discomfort_kh - budgetKh);
  return trials.reduce((a, b) => ((excess(a) - excess(b) || a.hvac_kwh - b.hvac_kwh) <= 0 ? a : b));
}

/** The trial's schedule, with the one setpoint behind most discomfort moved toward comfort. */
function nudged({ schedule, traces }: Trial, { comfort_c: [low, high], limits }: Scenario, kelvin: number): Schedule {
  const { device, trace, setpoint, sign } = Object.entries(traces)
    .flatMap(([device, trace]) =>
      SETPOINTS.map((setpoint) => {
        const [sign, edge] = setpoint === 'heating' ? [1, low] : [-1, high];
        const outside = trace.steps.reduce((sum, [, operative]) => sum + Math.max(0, sign * (edge - operative)), 0);
        return { device, trace, setpoint, sign, outside };
      }),
    )
    .reduce((a, b) => (a.outside >= b.outside ? a : b));
  const { min, max } = limits.occupied[setpoint];
  const moved = trace[setpoint] + sign * Math.max(kelvin, limits.resolution_c ?? 0);
  const pair = { ...schedule.zones[device], [setpoint]: Number(Math.min(max, Math.max(min, moved)).toFixed(2)) };
  return { ...schedule, zones: { ...schedule.zones, [device]: pair } };
}

/**
 * The fixed schedule that uses least HVAC energy with no more than `budgetKh` of discomfort, or else the most
 * comfortable one found. It has a heating and a cooling setpoint for each zone, an early start, and the deepest setback.
 */
export async function bestFixedSchedule(
  scenario: Scenario,
  budgetKh: number,
  attempt: (schedule: Schedule) => Promise<Trial>,
): Promise<{ best: Trial; trials: number }> {
  const trials = new Map<string, Trial>();
  async function tryOnce(schedule: Schedule): Promise<Trial> {
    const key = JSON.stringify(schedule);
    const trial = trials.get(key) ?? (await attempt(schedule));
    trials.set(key, trial);
    return trial;
  }

  async function refine(from: Trial, start: number, kh: number): Promise<Trial> {
    const early_start = EARLY_STARTS[start] ?? '';
    const made: Trial[] = [];
    let last = from;
    for (let round = 0; round < ROUNDS; round++) {
      // A near miss is of no use, so the last round aims lower by as much as the one before it missed.
      const miss = round === ROUNDS - 1 ? Math.max(0, last.discomfort_kh - kh) : 0;
      last = await tryOnce({ ...from.schedule, early_start, zones: tune(last.traces, scenario, kh - miss) });
      made.push(last);
    }
    // The forecast sees no gain where the plant is at its limit, though a zone that starts cooler does stay cooler.
    const nearest = bestOf(made, kh);
    for (const kelvin of NUDGES_K) {
      const miss = bestOf(made, kh).discomfort_kh - kh;
      if (miss <= 0 || miss > NEAR_MISS * kh) break;
      made.push(await tryOnce(nudged(nearest, scenario, kelvin)));
    }
    return bestOf(made, kh);
  }

  /** It goes on while that helps. A longer start may take several steps to show, so it goes on while over budget too. */
  async function climb(from: Trial, direction: 1 | -1, kh: number): Promise<Trial> {
    let [best, last] = [from, from];
    for (let start = startOf(from) + direction; EARLY_STARTS[start]; start += direction) {
      last = await refine(last, start, kh);
      best = bestOf([best, last], kh);
      if (best !== last && (direction < 0 || best.discomfort_kh <= kh)) break;
    }
    return best;
  }

  async function settle(from: Trial, start: number, kh: number): Promise<Trial> {
    const first = await refine(from, start, kh);
    const longer = await climb(first, 1, kh);
    return longer === first ? climb(first, -1, kh) : longer;
  }

  // The first trials aim at a round budget, and so are still in the cache when the controller's figure has moved a little.
  const roundKh = 4 ** Math.ceil(Math.log2(Math.max(budgetKh, 4)) / 2);
  const rough = await settle(await tryOnce(scenario.schedule), FIRST_START, roundKh);
  await settle(rough, startOf(rough), budgetKh);
  return { best: bestOf([...trials.values()], budgetKh), trials: trials.size };
}

function startOf({ schedule }: Trial): number {
  return EARLY_STARTS.indexOf(schedule.early_start);
}
