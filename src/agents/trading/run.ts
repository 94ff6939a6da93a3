import { z } from 'zod';
import { rounded, sum } from '../../core/arithmetic.ts';
import { messageOf } from '../../core/errors.ts';
import { type Bid, bookSchema, MAX_BID_PERIODS, type Period, periodAt, soldMw, totalMw } from '../../core/market.ts';
import { goodValue } from '../../core/sample.ts';
import { listSome, plural } from '../../core/text.ts';
import { available, type Generator, unread } from '../dispatch/fleet.ts';
import { share } from '../dispatch/share.ts';
import type { RunContext, RunResult } from '../runtime/agent.ts';
import { measure, type Tie } from '../runtime/ties.ts';
import { bidFor } from './bid.ts';
import type { Config, Plant } from './config.ts';

/** `bids` are those of periods still to end. The runner saves them before the bid leaves, so none is sent twice. */
export const stateSchema = z.object({
  bids: z.array(z.object({ start: z.string(), end: z.string(), sell_mw: z.number(), buy_mw: z.number() })),
  dispatched_at: z.number().optional(),
});
export type State = z.output<typeof stateSchema>;

/** `unsent` has the starts of periods whose bid is known never to have left, and so may be made again. */
export type Trader = { config: Config; plant: Plant; unsent: Set<string>; setback?: string };

type Context = RunContext<State>;
type Step = { told?: string; problem?: string };

export async function run(trader: Trader, context: Context): Promise<RunResult<State>> {
  const { plant, unsent } = trader;
  const { snapshot } = context;
  const { wall } = snapshot.now;
  const bids = (context.state?.bids ?? []).filter(({ start, end }) => Date.parse(end) > wall && !unsent.has(start));
  const state = { ...context.state, bids };
  unsent.clear();

  const units = available(plant, snapshot);
  const book = goodValue(snapshot, plant.periods);
  const needed = [...plant.loads, ...plant.renewables, ...units.flatMap(({ setpoint }) => setpoint ?? [])];
  const missing = [...(book === undefined ? [plant.periods] : []), ...unread(plant, needed, snapshot)];
  if (missing.length > 0) {
    const problem = `no fresh reading of ${listSome(missing)}`;
    const reason = `${problem}, so it bids and sets nothing, and its leases run out`;
    return { state: { bids }, problem, decision: { choice: 'none', by: 'score', reason, candidates: [] } };
  }

  const { periods } = bookSchema.parse(JSON.parse(String(book)));
  const bidding = await offer(trader, periods, units, state, context);
  const delivery = deliver(plant, periodAt(periods, wall), units, state, context);
  const awards = periods.flatMap(({ start, end, award }) => (award ? { start, end, ...award } : []));
  const problem = [bidding.problem, delivery.problem, trader.setback].filter(Boolean).join('; ') || undefined;
  const choice = [bidding.told, delivery.told].filter(Boolean).join('; ') || 'wait';
  const standing = `${plural(periods.filter(({ has_bid }) => has_bid).length, 'period')} with a bid at the exchange`;
  const won = awards
    .slice(0, 3)
    .map((own) => `${own.sold_mw} MW at ${own.price_per_mwh ?? 'no price'} from ${own.start}`);
  const reason = [standing, won.length > 0 && `awarded ${won.join(', ')}`, problem].filter(Boolean).join('; ');
  return {
    state,
    problem,
    decision: { choice, by: 'score', reason, candidates: [] },
    answer: `${choice}: ${reason}`,
    result: { bids: state.bids, awards },
  };
}

async function offer(
  trader: Trader,
  periods: Period[],
  units: Generator[],
  state: State,
  context: Context,
): Promise<Step> {
  const { config, plant } = trader;
  const due = periods
    .filter(({ start, closes, has_bid }) => {
      const leftMs = Date.parse(closes) - context.snapshot.now.wall;
      return (
        leftMs > 0 && leftMs <= config.bid_before_close && !has_bid && !state.bids.some((own) => own.start === start)
      );
    })
    .slice(0, MAX_BID_PERIODS);
  if (due.length === 0) return {};
  let bid: Bid;
  try {
    bid = await bidFor(
      due,
      units.map((unit) => permitted(unit, context)),
      trader,
      context,
    );
  } catch (error) {
    return { problem: `no bid: ${messageOf(error)}` };
  }
  if (bid.periods.length === 0) return {};
  const writes = [{ point: plant.bid, value: JSON.stringify(bid) }];
  const [objection] = context.objections(writes);
  if (objection) return { problem: `no bid: ${plant.bid}: ${objection.message}` };

  const made = bid.periods.map(({ start, offers, bids }) => ({
    start,
    end: due.find((own) => own.start === start)?.end ?? start,
    sell_mw: rounded(totalMw(offers)),
    buy_mw: rounded(totalMw(bids)),
  }));
  state.bids.push(...made);
  const shown = made.map(({ start, sell_mw, buy_mw }) => `${buy_mw ? `for ${buy_mw}` : sell_mw} MW from ${start}`);
  const told = `bid ${listSome(shown, 2)}`;
  context.propose(writes, `${told}, as ${config.strategy}`);
  return { told };
}

/** It sells only what the envelope would let it deliver. */
function permitted(unit: Generator, { latitude, objections, snapshot }: Context): Generator {
  if (!unit.setpoint) return unit;
  const { point, scale } = unit.setpoint;
  const value = goodValue(snapshot, point) ?? 0;
  const isBarred = objections([{ point, value }]).some(({ rule }) => BARS.includes(rule));
  const pMaxMw = isBarred ? 0 : Math.min(unit.pMaxMw, (latitude(point)?.max ?? Infinity) * scale);
  return { ...unit, pMaxMw, pMinMw: Math.min(unit.pMinMw, pMaxMw) };
}
const BARS = ['allow_list', 'writers', 'outranked', 'manual_change', 'requires'];

/** The generators make up the difference between the award and what the rest of the plant does now. */
function deliver(plant: Plant, period: Period | undefined, units: Generator[], state: State, context: Context): Step {
  const { snapshot } = context;
  const sold = period ? soldMw(period) : 0;
  if (sold === undefined) return { problem: `the exchange has no result for the period from ${period?.start}` };
  if (plant.generators.length === 0) return {};
  // However wrong the exchange is, the plant follows no award that goes beyond its own bid.
  const own = state.bids.find(({ start }) => start === period?.start);
  const followed = Math.min(own?.sell_mw ?? 0, Math.max(-(own?.buy_mw ?? 0), sold));
  const total = (ties: Tie[]): number => sum(ties.map((tie) => measure(snapshot, tie) ?? Number.NaN));
  const neededMw = followed + total(plant.loads) - total(plant.renewables);
  const { outputsMw, writes, heldBack } = share(units, neededMw, state.dispatched_at, context);
  state.dispatched_at = snapshot.now.wall;
  for (const write of writes) context.propose([write], `to deliver ${rounded(followed)} MW to the market`);

  const shortMw = rounded(neededMw - sum(outputsMw), 3);
  const problems = [
    rounded(sold - followed, 3) !== 0 && `the award of ${sold} MW goes beyond what it bid`,
    own && shortMw > 0 && [`it is ${shortMw} MW short of its award`, ...heldBack].join(', as '),
  ];
  return { told: `deliver ${rounded(followed)} MW`, problem: problems.filter(Boolean).join('; ') };
}
