import { basename } from 'node:path';
import { printable } from '../core/text.ts';
import type { Result } from './run.ts';

type Row = [label: string, value: number | null, decimals: number, note: string];

/** A result as people read it. */
export function summarise(result: Result): string {
  const { scenario, controller } = result;
  const [low, high] = scenario.comfort_c;
  const rows: Row[] = [
    ['Electricity', result.electricity_kwh, 3, 'kWh'],
    ['Other fuels', result.fuel_kwh, 3, 'kWh'],
    ['HVAC, all fuels', result.hvac_kwh, 3, 'kWh'],
    ['Peak', result.peak_kw, 3, 'kW over 15 minutes'],
    ['Comfort', result.comfort_percent, 3, `% of occupied time at ${low} to ${high} °C operative`],
    ['Discomfort', result.discomfort_kh, 3, 'K·h'],
    ['Cost', result.cost, 2, `for electricity at ${scenario.tariff.price_per_kwh} per kWh`],
    ['Carbon', result.carbon_kg, 1, `kg for electricity at ${scenario.carbon_kg_per_kwh} kg per kWh`],
  ];
  if (controller !== 'baseline') {
    const { model_decisions, model_failures, clamped, rejected, fallbacks } = result;
    const byModel = `${model_decisions} by the model, ${model_failures} that it failed to answer`;
    rows.push(
      ['Zones controlled', result.controlled_zones, 0, `of ${result.zones} with a thermostat`],
      ['Decisions', result.decisions, 0, controller === 'llm' ? `(${byModel})` : ''],
      ['Clamped', clamped, 0, ''],
      ['Rejected', rejected, 0, ''],
      ['Fallbacks', fallbacks, 0, ''],
    );
  }
  const line = ([label, value, decimals, note]: Row): string =>
    `  ${label.padEnd(17)}${(value?.toFixed(decimals) ?? '-').padStart(12)} ${value === null ? 'nobody was in' : note}`;
  return [
    `SIMULATED by EnergyPlus ${result.energyplus_version}: controller ${controller}, ${result.from} to ${result.to}`,
    printable(`${basename(result.model)} in ${basename(result.weather)}`),
    '',
    ...rows.map((row) => line(row).trimEnd()),
  ].join('\n');
}
