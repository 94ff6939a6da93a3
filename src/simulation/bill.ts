import { STEP_MS, STEPS_PER_HOUR } from '../../drivers/energyplus/period.ts';
import { priceAt } from '../core/tariff.ts';
import type { Scenario } from './scenario.ts';

export type Bill = { add(wall: number, electricityKwh: number, fuelKwh: number): void; total(): number };

/** A month's demand charge is on its highest step within the run, times the share of the month that the run covers. */
export function openBill(tariff: Scenario['tariff']): Bill {
  const months = new Map<number, { peakKw: number; share: number }>();
  let energy = 0;
  return {
    add(wall, electricityKwh, fuelKwh): void {
      energy += electricityKwh * priceAt(tariff, 'UTC', wall) + fuelKwh * tariff.fuel_price_per_kwh;
      const date = new Date(wall);
      const start = Date.UTC(date.getUTCFullYear(), date.getUTCMonth());
      const end = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
      const { peakKw, share } = months.get(start) ?? { peakKw: 0, share: 0 };
      months.set(start, {
        peakKw: Math.max(peakKw, electricityKwh * STEPS_PER_HOUR),
        share: share + STEP_MS / (end - start),
      });
    },
    total: () =>
      [...months.values()].reduce((sum, { peakKw, share }) => sum + tariff.demand_per_kw * peakKw * share, energy),
  };
}
