import { z } from 'zod';
import { isoTime } from '../../core/clock.ts';
import { formatDuration, HOUR, MINUTE } from '../../core/duration.ts';
import { Failure, InvalidInput } from '../../core/errors.ts';
import { durationWithin } from '../../core/schema.ts';
import { contactWear } from '../../grid/equipment/breaker.ts';
import {
  dutyFindings,
  type Finding,
  gasFindings,
  heatFindings,
  STATUSES,
  statusOf,
  wearFindings,
} from '../../grid/equipment/condition.ts';
import { diagnoseGases, FAULTS, type Gases } from '../../grid/equipment/gases.ts';
import {
  ageingFactor,
  ageingJob,
  NORMAL_LIFE_HOURS,
  steadyRises,
  type Transformer,
  TYPICAL_TRANSFORMER,
  temperaturesOf,
} from '../../grid/equipment/thermal.ts';
import { readSeries } from '../../series/csv.ts';
import { compute } from '../compute.ts';
import { meansOf, pointInput, sourceOf, timezoneInput } from '../series.ts';
import { defineTool, type ToolContext } from '../tool.ts';

const STEP_MS = 15 * MINUTE;
/** A load above this is a wrong rating or a wrong unit. */
export const MAX_LOAD_PU = 5;

const typical = TYPICAL_TRANSFORMER;
const rise = z.number().positive().max(150);
const exponent = z.number().min(0.5).max(2);
const timeConstant = durationWithin('1s', '2d');
export const transformerInput = z.strictObject({
  load_pu: z.number().min(0).max(MAX_LOAD_PU).optional().describe('a steady load, as a share of the rating'),
  point: pointInput.describe('in its place, a point whose history is the load'),
  since: durationWithin('15m', '366d').prefault('30d').describe("how much of the point's history"),
  rated_load: z.number().positive().optional().describe('in the unit of the point or the series'),
  timezone: timezoneInput.describe('of a series whose times have no offset'),
  ambient_c: z.number().min(-60).max(70).default(30).describe('the air, taken as constant'),
  top_oil_rise_k: rise.default(typical.topOilRiseK).describe('over the air, at rated load'),
  hot_spot_rise_k: rise.default(typical.hotSpotRiseK).describe('over the top oil, at rated load'),
  loss_ratio: z.number().positive().max(100).default(typical.lossRatio).describe('load losses over no-load losses'),
  oil_exponent: exponent.default(typical.oilExponent).describe('n of IEEE C57.91'),
  winding_exponent: exponent.default(typical.windingExponent).describe('its m'),
  oil_time_constant: timeConstant
    .prefault(formatDuration(typical.oilTimeConstantMs))
    .describe('by which the top oil lags the load'),
  winding_time_constant: timeConstant
    .prefault(formatDuration(typical.windingTimeConstantMs))
    .describe('by which the hot spot does'),
});

export function gasesInput<Level extends z.ZodType>(ppm: Level) {
  return z.strictObject({
    ch4: ppm.describe('methane'),
    c2h4: ppm.describe('ethylene'),
    c2h2: ppm.describe('acetylene'),
    h2: ppm.optional().describe('hydrogen'),
    c2h6: ppm.optional().describe('ethane'),
    co: ppm.optional().describe('carbon monoxide'),
  });
}

export const breakerInput = z.strictObject({
  operations: z.int().min(0).optional().describe('how often it has been worked'),
  rated_operations: z.int().positive().optional().describe('the life of its mechanism'),
  interruptions_ka: z.array(z.number().min(0).max(1000)).max(100_000).optional().describe('each current broken'),
  rated_breaking_ka: z.number().min(0.001).optional().describe('the most that it can break'),
  rated_interruptions: z.number().min(1).optional().describe('how often it can break that current'),
  exponent: z.number().min(1).max(3).default(2).describe('of the current, in the wear of the contacts'),
});

const transformerView = z.object({
  hot_spot_c: z.number().describe('at the end'),
  top_oil_c: z.number(),
  ageing_factor: z.number().describe('1 at 110 °C; of a history, its mean'),
  history: z
    .object({
      hours: z.number(),
      missing_hours: z.number().describe('these add no ageing'),
      aged_hours: z.number(),
      life_used_percent: z.number(),
      peak: z.object({ time: z.string(), load_pu: z.number(), hot_spot_c: z.number() }),
    })
    .optional(),
});
const gasesView = z.object({
  condition: z.int().describe('from 1, which is normal, to 4'),
  duval_zone: z.string().nullable().describe('null where the levels give no ground for one'),
  fault: z.string().nullable(),
});
const breakerView = z.object({
  mechanism_used_percent: z.number().nullable(),
  contacts_used_percent: z.number().nullable(),
});

type Part<View extends z.ZodType> = { view: z.input<View>; findings: Finding[] };

export const equipmentHealthTool = defineTool({
  name: 'equipment_health',
  description:
    "Gives a transformer's hot spot and ageing from its load, the fault that the gases in its oil show, and a breaker's wear.",
  input: z.strictObject({
    transformer: transformerInput.optional().describe('for its heat and ageing'),
    gases_ppm: gasesInput(z.number().min(0).max(1e6)).optional().describe("in a transformer's oil"),
    breaker: breakerInput.optional().describe('for its wear'),
  }),
  output: z.object({
    status: z.enum(STATUSES),
    findings: z.array(z.object({ status: z.enum(STATUSES), evidence: z.string() })),
    transformer: transformerView.optional(),
    gases: gasesView.optional(),
    breaker: breakerView.optional(),
  }),
  async run(given, context) {
    if (context.data.series && !given.transformer)
      throw new InvalidInput('a series needs the rating in its own unit, as in {"transformer":{"rated_load":25}}');
    const transformer = given.transformer && (await heatOf(given.transformer, context));
    const gases = given.gases_ppm && gasesOf(given.gases_ppm);
    const breaker = given.breaker && wearOf(given.breaker);
    if (!transformer && !gases && !breaker) throw new InvalidInput('give "transformer", "gases_ppm" or "breaker"');
    const findings = [transformer, gases, breaker].flatMap((part) => part?.findings ?? []);
    return {
      status: statusOf(findings),
      findings,
      transformer: transformer?.view,
      gases: gases?.view,
      breaker: breaker?.view,
    };
  },
});

const shown = (value: number): number => Number(value.toPrecision(6));

export function transformerFrom(given: Omit<z.output<typeof transformerInput>, 'since'>): Transformer {
  return {
    topOilRiseK: given.top_oil_rise_k,
    hotSpotRiseK: given.hot_spot_rise_k,
    lossRatio: given.loss_ratio,
    oilExponent: given.oil_exponent,
    windingExponent: given.winding_exponent,
    oilTimeConstantMs: given.oil_time_constant,
    windingTimeConstantMs: given.winding_time_constant,
  };
}

async function heatOf(
  given: z.output<typeof transformerInput>,
  context: ToolContext,
): Promise<Part<typeof transformerView>> {
  const { load_pu, point, rated_load, ambient_c: ambientC } = given;
  const transformer = transformerFrom(given);
  if ((load_pu !== undefined) === (point !== undefined || context.data.series !== undefined))
    throw new InvalidInput('transformer: give one of "load_pu", "point" and --series');
  if (load_pu !== undefined) {
    const steady = temperaturesOf(steadyRises(transformer, load_pu), ambientC);
    const { hotSpotC, topOilC } = steady;
    const view = {
      hot_spot_c: shown(hotSpotC),
      top_oil_c: shown(topOilC),
      ageing_factor: shown(ageingFactor(hotSpotC)),
    };
    return { view, findings: heatFindings(steady) };
  }

  if (rated_load === undefined) throw new InvalidInput('transformer: "rated_load" is needed, in the unit of the load');
  const source = sourceOf(point, context);
  const { stepMs, values } =
    'file' in source
      ? readSeries(source.file, given.timezone)
      : { stepMs: STEP_MS, values: await meansOf(source.site, source.point, given.since, STEP_MS) };
  if (values.size === 0) throw new Failure(`${point} has no good reading in a quarter of an hour that has ended`);
  const loadings = [...values].map(([at, load]) => ({ at, loadPu: Math.abs(load) / rated_load, ambientC }));
  const wild = loadings.find(({ loadPu }) => loadPu > MAX_LOAD_PU);
  if (wild) {
    const load = `the load at ${isoTime(wild.at)} is ${shown(wild.loadPu)} times "rated_load"`;
    throw new InvalidInput(`${load}; are both in the same unit?`);
  }
  const { hours, agedHours, last, peak } = await compute(context, ageingJob, transformer, loadings, stepMs);
  const spanMs = (loadings.at(-1)?.at ?? 0) + stepMs - (loadings[0]?.at ?? 0);
  const history = {
    hours: shown(hours),
    missing_hours: shown((spanMs - loadings.length * stepMs) / HOUR),
    aged_hours: shown(agedHours),
    life_used_percent: shown((100 * agedHours) / NORMAL_LIFE_HOURS),
    peak: { time: isoTime(peak.at), load_pu: shown(peak.loadPu), hot_spot_c: shown(peak.hotSpotC) },
  };
  const now = { hot_spot_c: shown(last.hotSpotC), top_oil_c: shown(last.topOilC) };
  return { view: { ...now, ageing_factor: shown(agedHours / hours), history }, findings: heatFindings(peak) };
}

function gasesOf(gases: Gases): Part<typeof gasesView> {
  const diagnosis = diagnoseGases(gases);
  const { condition, zone } = diagnosis;
  return {
    view: { condition, duval_zone: zone ?? null, fault: zone ? FAULTS[zone] : null },
    findings: gasFindings(diagnosis),
  };
}

export function wearOf(given: z.output<typeof breakerInput>): Part<typeof breakerView> {
  const { operations, rated_operations, interruptions_ka: currents, exponent } = given;
  const { rated_breaking_ka: ratedBreakingKa, rated_interruptions: ratedInterruptions } = given;
  const mechanism = operations !== undefined && rated_operations ? operations / rated_operations : undefined;
  const contacts =
    currents && ratedBreakingKa && ratedInterruptions
      ? contactWear({ ratedBreakingKa, ratedInterruptions, exponent }, currents)
      : undefined;
  if (currents && contacts === undefined)
    throw new InvalidInput('breaker: "interruptions_ka" needs "rated_breaking_ka" and "rated_interruptions"');
  if (mechanism === undefined && (operations !== undefined || !currents))
    throw new InvalidInput('breaker: give "operations" with "rated_operations", or "interruptions_ka"');
  const percent = (used: number | undefined): number | null => (used === undefined ? null : shown(100 * used));
  return {
    view: { mechanism_used_percent: percent(mechanism), contacts_used_percent: percent(contacts) },
    findings: [
      ...wearFindings('mechanism', mechanism ?? 0),
      ...wearFindings('contacts', contacts ?? 0),
      ...dutyFindings(currents ?? [], ratedBreakingKa ?? Infinity),
    ],
  };
}
