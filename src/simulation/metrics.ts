import { STEP_MS, STEPS_PER_HOUR } from '../../drivers/energyplus/period.ts';
import type { Frame, ZoneState } from '../../drivers/energyplus/protocol.ts';
import { SETPOINTS } from '../../drivers/energyplus/zones.ts';
import { sameValue } from '../core/point.ts';
import { openBill } from './bill.ts';
import type { Scenario } from './scenario.ts';

/** A figure is null where there was nothing to measure: nobody in, no Fanger model or no mechanical ventilation. */
export type Metrics = {
  electricity_kwh: number;
  fuel_kwh: number;
  fuels_kwh: Record<string, number>;
  hvac_kwh: number;
  peak_kw: number;
  comfort_percent: number | null;
  discomfort_kh: number | null;
  pmv_mean: number | null;
  pmv_percent: number | null;
  humidity_percent: number | null;
  humid_time_percent: number | null;
  outdoor_air_m3: number | null;
  occupied_outdoor_air_m3: number | null;
  cost: number;
  hvac_cost: number;
  carbon_kg: number;
  setpoint_travel_k: number;
  setpoint_changes: number;
};

/** ASHRAE 55's bound on PMV, and the usual one on relative humidity. */
const MAX_PMV = 0.5;
const HUMID_PERCENT = 60;

class Tally {
  #sum = 0;
  #count = 0;

  add(value: number | undefined): void {
    if (value === undefined) return;
    this.#sum += value;
    this.#count++;
  }

  get sum(): number | null {
    return this.#count === 0 ? null : this.#sum;
  }

  get mean(): number | null {
    return this.#count === 0 ? null : this.#sum / this.#count;
  }
}

/** Running totals, so that a year takes no more memory than a day. Frames come in order, from `startWall` on. */
export function scorecard(scenario: Scenario, startWall: number): { add(frame: Frame): void; metrics(): Metrics } {
  const { tariff } = scenario;
  const [low, high] = scenario.comfort_c;
  const totals = { electricity_kwh: 0, fuel_kwh: 0, hvac_kwh: 0, peak_kw: 0 };
  const moves = { setpoint_travel_k: 0, setpoint_changes: 0 };
  const fuels: Record<string, number> = {};
  const [bill, billWithoutHvac] = [openBill(tariff), openBill(tariff)];
  const [comfort, discomfort, pmv, pmvWithin] = [new Tally(), new Tally(), new Tally(), new Tally()];
  const [humidity, humid, air, occupiedAir] = [new Tally(), new Tally(), new Tally(), new Tally()];
  let wall = startWall;
  let before: ZoneState[] = [];

  function addZone(zone: ZoneState, index: number): void {
    for (const setpoint of SETPOINTS) {
      const [from, to] = [before[index]?.[setpoint], zone[setpoint]];
      if (from === undefined || to === undefined || sameValue(from, to)) continue;
      moves.setpoint_travel_k += Math.abs(to - from);
      moves.setpoint_changes++;
    }
    air.add(zone.outdoorAirM3);
    if (!zone.occupancy) return;
    const outsideK = Math.max(0, low - zone.operative, zone.operative - high);
    comfort.add(outsideK === 0 ? 100 : 0);
    discomfort.add(outsideK / STEPS_PER_HOUR);
    pmv.add(zone.pmv);
    if (zone.pmv !== undefined) pmvWithin.add(Math.abs(zone.pmv) <= MAX_PMV ? 100 : 0);
    humidity.add(zone.humidity);
    humid.add(zone.humidity > HUMID_PERCENT ? 100 : 0);
    occupiedAir.add(zone.outdoorAirM3);
  }

  return {
    add(frame: Frame): void {
      const { electricityKwh, fuelKwh, hvacKwh, hvacElectricityKwh } = frame;
      totals.electricity_kwh += electricityKwh;
      totals.fuel_kwh += fuelKwh;
      totals.hvac_kwh += hvacKwh;
      totals.peak_kw = Math.max(totals.peak_kw, electricityKwh * STEPS_PER_HOUR);
      for (const [fuel, kwh] of Object.entries(frame.fuels)) fuels[fuel] = (fuels[fuel] ?? 0) + kwh;
      bill.add(wall, electricityKwh, fuelKwh);
      billWithoutHvac.add(
        wall,
        Math.max(0, electricityKwh - hvacElectricityKwh),
        fuelKwh - hvacKwh + hvacElectricityKwh,
      );
      frame.zones.forEach(addZone);
      before = frame.zones;
      wall += STEP_MS;
    },
    metrics: () => ({
      ...totals,
      fuels_kwh: fuels,
      comfort_percent: comfort.mean,
      discomfort_kh: discomfort.sum,
      pmv_mean: pmv.mean,
      pmv_percent: pmvWithin.mean,
      humidity_percent: humidity.mean,
      humid_time_percent: humid.mean,
      outdoor_air_m3: air.sum,
      occupied_outdoor_air_m3: occupiedAir.sum,
      cost: bill.total(),
      hvac_cost: bill.total() - billWithoutHvac.total(),
      carbon_kg: totals.electricity_kwh * tariff.carbon_kg_per_kwh + totals.fuel_kwh * tariff.fuel_carbon_kg_per_kwh,
      ...moves,
    }),
  };
}
