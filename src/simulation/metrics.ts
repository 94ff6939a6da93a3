import { STEPS_PER_HOUR } from '../../drivers/energyplus/period.ts';
import type { Frame } from '../../drivers/energyplus/protocol.ts';
import type { Scenario } from './scenario.ts';

export type Metrics = {
  electricity_kwh: number;
  fuel_kwh: number;
  hvac_kwh: number;
  peak_kw: number;
  /** Both comfort figures are null where nobody was ever in. */
  comfort_percent: number | null;
  discomfort_kh: number | null;
  /** Cost and carbon are those of electricity alone. */
  cost: number;
  carbon_kg: number;
};

/** Running totals, so that a year takes no more memory than a day. */
export function scorecard(scenario: Scenario): { add(frame: Frame): void; metrics(): Metrics } {
  const [low, high] = scenario.comfort_c;
  const totals = { electricity_kwh: 0, fuel_kwh: 0, hvac_kwh: 0, peak_kw: 0 };
  let occupied = 0;
  let comfortable = 0;
  let discomfortKh = 0;
  return {
    add(frame: Frame): void {
      totals.electricity_kwh += frame.electricityKwh;
      totals.fuel_kwh += frame.fuelKwh;
      totals.hvac_kwh += frame.hvacKwh;
      totals.peak_kw = Math.max(totals.peak_kw, frame.electricityKwh * STEPS_PER_HOUR);
      for (const { occupancy, operative } of frame.zones) {
        if (!occupancy) continue;
        const outsideK = Math.max(0, low - operative, operative - high);
        occupied++;
        if (outsideK === 0) comfortable++;
        discomfortKh += outsideK / STEPS_PER_HOUR;
      }
    },
    metrics: () => ({
      ...totals,
      comfort_percent: occupied === 0 ? null : (100 * comfortable) / occupied,
      discomfort_kh: occupied === 0 ? null : discomfortKh,
      cost: totals.electricity_kwh * scenario.tariff.price_per_kwh,
      carbon_kg: totals.electricity_kwh * scenario.carbon_kg_per_kwh,
    }),
  };
}
