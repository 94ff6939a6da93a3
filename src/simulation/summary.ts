import { basename } from 'node:path';
import { plural } from '../core/text.ts';
import { isAgent } from './controller.ts';
import type { Result } from './result.ts';

type NumericKey = { [key in keyof Result]-?: Result[key] extends number | null ? key : never }[keyof Result];

export type Figure = { key: NumericKey; label: string; unit: string; decimals: number };

const figure = (key: NumericKey, label: string, unit: string, decimals: number): Figure => ({
  key,
  label,
  unit,
  decimals,
});

/** What is shown of every run, and compared between runs. */
export const FIGURES = [
  figure('electricity_kwh', 'Electricity', 'kWh', 3),
  figure('fuel_kwh', 'Other fuels', 'kWh', 3),
  figure('hvac_kwh', 'HVAC, all fuels', 'kWh', 3),
  figure('peak_kw', 'Peak', 'kW', 3),
  figure('comfort_percent', 'Comfort', '%', 3),
  figure('discomfort_kh', 'Discomfort', 'K·h', 3),
  figure('pmv_mean', 'Mean PMV', '', 2),
  figure('humidity_percent', 'Humidity', '%', 1),
  figure('outdoor_air_m3', 'Outdoor air', 'm³', 0),
  figure('occupied_outdoor_air_m3', '  while occupied', 'm³', 0),
  figure('cost', 'Cost', '', 2),
  figure('hvac_cost', '  of HVAC', '', 2),
  figure('carbon_kg', 'Carbon', 'kg', 1),
  figure('setpoint_travel_k', 'Setpoint travel', 'K', 1),
];

function remarks(result: Result): { [key in NumericKey]?: string } {
  const [low, high] = result.scenario.comfort_c;
  const fuels = Object.entries(result.fuels_kwh).filter(([, kwh]) => kwh > 0);
  const isEmpty = result.comfort_percent === null;
  return {
    fuel_kwh: fuels.map(([fuel, kwh]) => `(${fuel.replaceAll('_', ' ')} ${kwh.toFixed(1)})`).join(' '),
    peak_kw: 'over 15 minutes',
    comfort_percent: isEmpty ? 'nobody was in' : `of occupied time at ${low} to ${high} °C operative`,
    pmv_mean: isEmpty
      ? ''
      : (result.pmv_percent?.toFixed(1).concat(' % of occupied time within ±0.5') ?? 'its People have no Fanger model'),
    humidity_percent: isEmpty
      ? ''
      : `while occupied; ${result.humid_time_percent?.toFixed(1)} % of that time over 60 %`,
    outdoor_air_m3: result.outdoor_air_m3 === null ? 'the model has no mechanical ventilation' : '',
    setpoint_travel_k: `in ${plural(result.setpoint_changes, 'change')}`,
  };
}

/** What an agent was given, or what a replay repeats. */
export function conditions({ controller, learning, scenario, replay_of, notes }: Result): string[] {
  if (replay_of !== undefined) return [`A replay of ${replay_of}`];
  if (!isAgent(controller)) return [];
  const { operative, noise_k } = scenario.sensors;
  const learnt = learning ? `Learnt for ${plural(learning.days, 'day')} from ${learning.from}` : 'No learning period';
  const sensors = { always: '', learning: '; operative sensors only while learning', never: '; air sensors only' };
  const noise = noise_k > 0 ? `${noise_k} K of sensor noise` : 'no sensor noise';
  return [
    `${learnt}; a perfect weather forecast; ${noise}${sensors[operative]}`,
    ...notes.map(({ at, understood_as }) => `Note of ${at}: ${understood_as}`),
  ];
}

/** A result as people read it, line by line. */
export function summarise(result: Result): string[] {
  const { controller, model_decisions, model_failures, energyplus_warnings, energyplus_severe_errors } = result;
  const line = (label: string, value: number | null, decimals = 0, ...words: (string | undefined)[]): string =>
    `  ${label.padEnd(17)}${(value?.toFixed(decimals) ?? '-').padStart(12)} ${words.filter(Boolean).join(' ')}`.trimEnd();
  const said = remarks(result);
  const byModel =
    controller === 'llm' ? `(${model_decisions} by the model, ${model_failures} that it failed to answer)` : '';
  const activity = [
    line('Zones controlled', result.controlled_zones, 0, `of ${result.zones} with a thermostat`),
    ...(isAgent(controller) ? [line('Decisions', result.decisions, 0, byModel)] : []),
    line('Clamped', result.clamped),
    line('Rejected', result.rejected),
    line('Fallbacks', result.fallbacks),
  ];
  return [
    `SIMULATED by EnergyPlus ${result.energyplus_version}: controller ${controller}, ${result.from} to ${result.to}`,
    `${basename(result.model)} in ${basename(result.weather)}, as run ${result.run_id}`,
    ...conditions(result),
    '',
    ...FIGURES.map(({ key, label, unit, decimals }) =>
      line(label, result[key], decimals, result[key] === null ? '' : unit, said[key]),
    ),
    ...(controller === 'baseline' ? [] : activity),
    '',
    `The totals agree with EnergyPlus's own report. It gave ${plural(energyplus_warnings, 'warning')} and ` +
      `${plural(energyplus_severe_errors, 'severe error')}${result.energyplus_messages.length > 0 ? ', first:' : '.'}`,
    ...result.energyplus_messages.slice(0, 3).map((message) => `  ${message.slice(0, 116)}`),
  ];
}
