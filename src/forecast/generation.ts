import { isoTime } from '../core/clock.ts';
import { DAY } from '../core/duration.ts';
import { Failure } from '../core/errors.ts';
import { job } from '../core/job.ts';
import { estimatesOf } from './days.ts';
import { forecastLoad } from './load.ts';
import { type Plant, solarOutput, windOutput } from './plants.ts';
import { meanOf, quantilesOf, withoutGlitches } from './statistics.ts';
import {
  type Estimate,
  type Outlook,
  type Readings,
  type Span,
  startOfStep,
  type Timeline,
  timelineOf,
} from './timeline.ts';
import { aligned, type Weather } from './weather.ts';
import { type Observed, yieldModel } from './yield.ts';

const HISTORY_DAYS = 120;
const RECENT_DAYS = 28;

export type GenerationOutlook = Outlook & {
  basis: 'history and weather' | 'history' | 'plant and weather' | 'clear sky';
};

type Case = Observed & { history: Readings; span: Span; timeline: Timeline; plant: Plant | undefined };

/** With no plant it is taken for PV. A plant needs its weather in °C, W/m² and m/s; a history alone takes any unit. */
export function forecastGeneration(history: Readings, weather: Weather, span: Span, plant?: Plant): GenerationOutlook {
  const { start, stepMs, steps } = span;
  const timeline = timelineOf(span, history.keys().next().value ?? start, HISTORY_DAYS);
  const kind = plant?.kind === 'wind' ? 'wind' : 'irradiance';
  const temperature = weather.temperature && timeline.layWeather(weather.temperature);
  const output = withoutGlitches(timeline.lay(history));
  const cause = aligned(timeline.layWeather(weather[kind] ?? new Map()), output, timeline.perDay);
  const driver = cause.map((value, cell) => {
    if (!plant || Number.isNaN(value)) return Math.max(0, value);
    if (plant.kind === 'wind') return windOutput(plant, value);
    const airC = temperature?.[cell];
    return solarOutput(plant, timeline.timeOf(cell) + stepMs / 2, value, Number.isNaN(airC) ? undefined : airC);
  });
  const own: Case = { history, span, timeline, plant, output, driver, temperature, isSolar: kind === 'irradiance' };

  const bare = timeline.cells.flatMap((cell, step) => (Number.isNaN(driver[cell]) ? step : []));
  const first = isoTime(start + (bare[0] ?? 0) * stepMs);
  const lacking = `there is no ${kind} for ${bare.length} of the ${steps} steps, from ${first}`;
  if (bare.length === steps) return withoutWeather(own, lacking);
  const driven = withWeather(own);
  if (!driven) return withoutWeather(own, 'the irradiance has no recent past to learn from');
  if (bare.length === 0) return driven;
  const rest = withoutWeather(own, lacking);
  const estimates = driven.estimates.map((known, step) => (Number.isNaN(known.value) ? rest.estimates[step]! : known));
  return { estimates, basis: driven.basis, warnings: [...driven.warnings, ...rest.warnings] };
}
export const forecastGenerationJob = job(import.meta.url, { forecastGeneration });

function withWeather(own: Case): GenerationOutlook | undefined {
  const { span, timeline, plant, output, driver } = own;
  const paired = recent(
    driver.map((value, cell) => (Number.isNaN(output[cell]) ? Number.NaN : value)),
    timeline,
  );
  if (coversDay(paired, span) && meanOf(paired) > 0) {
    const floor = Math.min(0, ...quantilesOf(output, 0));
    const estimates = estimatesOf(span, timeline, { past: output, floor }, yieldModel(own, timeline));
    return { estimates, basis: 'history and weather', warnings: [] };
  }
  if (!plant) return undefined;
  const warnings = [
    'with less than a day of recent output beside the weather, nothing is learnt and there is no interval',
  ];
  return {
    estimates: described(span, (_, step) => driver[timeline.cells[step]!]!),
    basis: 'plant and weather',
    warnings,
  };
}

function withoutWeather({ history, span, timeline, plant, output, isSolar }: Case, why: string): GenerationOutlook {
  const lately = recent(output, timeline);
  if (coversDay(lately, span)) {
    const { perDay, cells } = timeline;
    const [least = 0] = quantilesOf(lately, 0);
    // PV gives little more than the most that it lately gave at that time of day, and so nothing at night.
    const most = new Float64Array(perDay).fill(-Infinity);
    for (const [cell, value] of lately.entries()) if (value > most[cell % perDay]!) most[cell % perDay] = value;
    const { estimates, warnings } = forecastLoad(history, {}, span);
    const bounded = estimates.map(({ at, value, low = value, high = value }, step) => {
      const seen = most[cells[step]! % perDay]!;
      const ceiling = isSolar && seen > -Infinity ? Math.max(seen, 1.1 * seen) : Infinity;
      const within = (figure: number): number => Math.min(ceiling, Math.max(least, figure));
      return { at, value: within(value), low: within(low), high: within(high) };
    });
    return { estimates: bounded, basis: 'history', warnings: [`${why}, so the history alone serves`, ...warnings] };
  }
  if (plant?.kind !== 'pv') throw new Failure(`${why}, and less than a day of history to go by`);
  const estimates = described(span, (at) => solarOutput(plant, at + span.stepMs / 2, undefined));
  return {
    estimates,
    basis: 'clear sky',
    warnings: [`${why}, so a clear sky is assumed, which is the most to hope for`],
  };
}

function recent(series: Float64Array, { perDay, pastDays }: Timeline): Float64Array {
  return series.subarray(Math.max(0, pastDays - RECENT_DAYS) * perDay, pastDays * perDay);
}

function coversDay(series: Float64Array, { stepMs }: Span): boolean {
  return series.filter((value) => !Number.isNaN(value)).length * stepMs >= DAY;
}

function described(span: Span, valueAt: (at: number, step: number) => number): Estimate[] {
  return Array.from({ length: span.steps }, (_, step) => {
    const at = startOfStep(span, step);
    return { at, value: valueAt(at, step), low: undefined, high: undefined };
  });
}
