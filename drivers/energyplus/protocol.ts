import type { Fuel } from './fuels.ts';
import type { Day } from './period.ts';
import type { Setpoint, Zone } from './zones.ts';

/** The child's descriptor for lines of JSON. Standard output is no use, since EnergyPlus prints there. */
export const PIPE_FD = 3;

/** The parent's first line. */
export type Start = { library: string; home: string; args: string[]; zones: Zone[] };

/**
 * Temperatures are in °C, `occupancy` in people and `humidity` in percent. A key is absent where the model has no such
 * thing: `occupancy` in a zone with no People object, `pmv` where they have no Fanger model, `outdoorAirM3` with no
 * mechanical ventilation, and a setpoint while the thermostat's control type has no use for it.
 */
export type ZoneState = {
  temperature: number;
  operative: number;
  humidity: number;
  occupancy?: number;
  pmv?: number;
  outdoorAirM3?: number;
} & { [setpoint in Setpoint]?: number };

/** One finished timestep. Energies are those of the step, and `zones` is in the order of `Start`. */
export type Frame = {
  /** The date of the weather that the step used. */
  day: Day;
  outdoorC: number;
  electricityKwh: number;
  fuelKwh: number;
  /** `fuelKwh` by fuel, for those that the model can use. */
  fuels: { [fuel in Fuel]?: number };
  hvacKwh: number;
  hvacElectricityKwh: number;
  zones: ZoneState[];
};

export type Override = { zone: number; setpoint: Setpoint; value: number };

export type Command = { type: 'step'; count: number } | { type: 'set'; overrides: Override[] };

/**
 * `Start` is answered by `version` and then the first frame, `step` by `count` frames or fewer and `end`, and `set` by
 * `held`.
 */
export type Reply =
  | { type: 'version'; version: string }
  | { type: 'frame'; frame: Frame }
  | { type: 'held'; values: number[] }
  | { type: 'end'; status: number }
  | { type: 'error'; message: string };
