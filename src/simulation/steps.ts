import { closeSync, createReadStream, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { STEP_MS, STEPS_PER_HOUR } from '../../drivers/energyplus/period.ts';
import type { Prepared } from '../../drivers/energyplus/prepare.ts';
import type { Frame } from '../../drivers/energyplus/protocol.ts';
import { isoTime } from '../core/clock.ts';
import { Failure, messageOf } from '../core/errors.ts';
import type { Writes } from './controller.ts';

export const ZONE_COLUMNS = [
  ...['temperature_c', 'operative_c', 'heating_c', 'cooling_c'],
  ...['occupancy', 'humidity_percent', 'pmv', 'outdoor_air_m3'],
] as const;

/** One line of steps.jsonl, with the model's true values. Powers are means, and temperatures are those at its end. */
export type Step = {
  /** When the step starts. */
  time: string;
  outdoor_c: number;
  power_kw: number;
  fuel_kw: number;
  hvac_kw: number;
  zones: Record<string, { [column in (typeof ZONE_COLUMNS)[number]]?: number }>;
  /** The last value that the gate wrote to each setpoint just before the step. */
  writes: Writes;
};

export const STEPS_FILE = 'steps.jsonl';

function rounded(value: number | undefined): number | undefined {
  return value === undefined ? undefined : Math.round(value * 1000) / 1000;
}

/** Each step is on disk as soon as it has run, for whoever watches the run. */
export function stepLog(
  folder: string,
  { period, zones }: Prepared,
): { add(frame: Frame, writes: Writes): void; close(): void } {
  const file = join(folder, STEPS_FILE);
  const descriptor = openSync(file, 'w');
  let count = 0;
  const kw = (kwh: number): number => Math.round(kwh * STEPS_PER_HOUR * 1e6) / 1e6;
  return {
    add(frame, writes): void {
      const states = frame.zones.map((zone, index) => [
        zones[index]?.device,
        {
          temperature_c: rounded(zone.temperature),
          operative_c: rounded(zone.operative),
          heating_c: rounded(zone.heating),
          cooling_c: rounded(zone.cooling),
          occupancy: rounded(zone.occupancy),
          humidity_percent: rounded(zone.humidity),
          pmv: rounded(zone.pmv),
          outdoor_air_m3: rounded(zone.outdoorAirM3),
        },
      ]);
      const step: Step = {
        time: isoTime(period.startWall + count++ * STEP_MS),
        outdoor_c: Math.round(frame.outdoorC * 100) / 100,
        power_kw: kw(frame.electricityKwh),
        fuel_kw: kw(frame.fuelKwh),
        hvac_kw: kw(frame.hvacKwh),
        zones: Object.fromEntries(states),
        writes,
      };
      try {
        writeFileSync(descriptor, `${JSON.stringify(step)}\n`);
      } catch (error) {
        throw new Failure(`cannot write ${file}, so there are no results: ${messageOf(error)}`);
      }
    },
    close: () => closeSync(descriptor),
  };
}

/** The steps of a finished run, all of them or an error. */
export async function* readSteps(folder: string, expected: number): AsyncGenerator<Step> {
  const file = join(folder, STEPS_FILE);
  let count = 0;
  try {
    for await (const line of createInterface({ input: createReadStream(file) })) {
      count++;
      yield JSON.parse(line);
    }
  } catch (error) {
    throw new Failure(`cannot read ${file}: ${messageOf(error)}`);
  }
  if (count !== expected) throw new Failure(`${file} holds ${count} of the run's ${expected} steps`);
}
