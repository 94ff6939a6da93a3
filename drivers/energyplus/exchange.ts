import type { Api } from './api.ts';
import { FUELS } from './fuels.ts';
import type { Frame, ZoneState } from './protocol.ts';
import type { Setpoint, Zone } from './zones.ts';

export type Exchange = {
  /** Adds up what EnergyPlus holds only for the last of the HVAC system's own steps. */
  gather(): void;
  frame(): Frame;
  /** Returns what the actuator holds afterwards. */
  set(zone: number, setpoint: Setpoint, value: number): number;
};

const JOULES_PER_KWH = 3.6e6;
const OUTDOOR = ['Site Outdoor Air Drybulb Temperature', 'Environment'] as const;
const PMV = 'Zone Thermal Comfort Fanger Model PMV';
const VARIABLES = {
  temperature: 'Zone Mean Air Temperature',
  operative: 'Zone Operative Temperature',
  humidity: 'Zone Air Relative Humidity',
  outdoorAir: 'Zone Mechanical Ventilation Standard Density Volume',
  occupancy: 'Zone People Occupant Count',
  controlType: 'Zone Thermostat Control Type',
  heating: 'Zone Thermostat Heating Setpoint Temperature',
  cooling: 'Zone Thermostat Cooling Setpoint Temperature',
};
/** Under any other control type, a setpoint's variable holds a zero or a leftover. */
const SETPOINTS = {
  heating: { actuator: 'Heating Setpoint', controlTypes: [1, 4] },
  cooling: { actuator: 'Cooling Setpoint', controlTypes: [2, 4] },
};
/** By end use, because the meter Electricity:HVAC leaves out chillers, boilers, towers and pumps. */
const HVAC_USES = ['Heating', 'Cooling', 'Fans', 'Pumps', 'HeatRejection', 'Humidifier', 'HeatRecovery'];

/** EnergyPlus keeps only the variables that were asked for before the run. */
export function requestVariables(api: Api, zones: Zone[]): void {
  api.requestVariable(...OUTDOOR);
  for (const { name, people } of zones) {
    for (const variable of Object.values(VARIABLES)) api.requestVariable(variable, name);
    for (const key of people) api.requestVariable(PMV, key);
  }
}

function variable(api: Api, name: string, key: string): () => number {
  const handle = api.variableHandle(name, key);
  if (handle < 0) throw new Error(`the model has no "${name}" for ${key}`);
  return () => api.variable(handle);
}

function optional(api: Api, name: string, key: string): (() => number) | undefined {
  return api.variableHandle(name, key) < 0 ? undefined : variable(api, name, key);
}

/** EnergyPlus makes a meter for whatever the model can use, so one that is absent has nothing to count. */
function meters(api: Api, names: string[]): () => number {
  const handles = names.flatMap((name) => api.meterHandle(name) ?? []);
  return () => handles.reduce((joules, handle) => joules + api.meter(handle), 0) / JOULES_PER_KWH;
}

type Thermostat = { gather(): void; state(): ZoneState; set(setpoint: Setpoint, value: number): number };

function thermostat(api: Api, { name: zone, people }: Zone): Thermostat {
  const read = (key: keyof typeof VARIABLES): (() => number) => variable(api, VARIABLES[key], zone);
  const [temperature, operative, controlType] = [read('temperature'), read('operative'), read('controlType')];
  const occupancy = optional(api, VARIABLES.occupancy, zone);
  const humidity = read('humidity');
  const pmv = people.map((key) => optional(api, PMV, key)).find(Boolean);
  const outdoorAir = optional(api, VARIABLES.outdoorAir, zone);
  let outdoorAirM3 = 0;
  const inForce = { heating: read('heating'), cooling: read('cooling') };
  const actuators: { [setpoint in Setpoint]?: number } = {};
  const inUse = (setpoint: Setpoint): boolean => SETPOINTS[setpoint].controlTypes.includes(controlType());

  function override(setpoint: Setpoint, value: number): number {
    actuators[setpoint] ??= api.actuatorHandle('Zone Temperature Control', SETPOINTS[setpoint].actuator, zone);
    const handle = actuators[setpoint];
    if (handle < 0) throw new Error(`the model has no ${setpoint} actuator for ${zone}`);
    api.setActuator(handle, value);
    return api.actuator(handle);
  }

  return {
    gather(): void {
      outdoorAirM3 += outdoorAir?.() ?? 0;
    },
    state(): ZoneState {
      const state: ZoneState = { temperature: temperature(), operative: operative(), humidity: humidity() };
      if (occupancy) state.occupancy = occupancy();
      if (pmv) state.pmv = pmv();
      if (outdoorAir) state.outdoorAirM3 = outdoorAirM3;
      if (inUse('heating')) state.heating = inForce.heating();
      if (inUse('cooling')) state.cooling = inForce.cooling();
      outdoorAirM3 = 0;
      return state;
    },
    set(setpoint: Setpoint, value: number): number {
      // A write puts the whole thermostat on hold. Left on its schedule, the other setpoint could cross this one
      // between two decisions, which is fatal to EnergyPlus.
      const other = setpoint === 'heating' ? 'cooling' : 'heating';
      if (actuators[other] === undefined && inUse(other)) override(other, inForce[other]());
      return override(setpoint, value);
    },
  };
}

/** Handles exist only once the run has begun. */
export function openExchange(api: Api, zones: Zone[]): Exchange {
  const thermostats = zones.map((zone) => thermostat(api, zone));
  const outdoor = variable(api, ...OUTDOOR);
  const electricity = meters(api, ['ElectricityPurchased:Facility']);
  const fuels = Object.entries(FUELS)
    .filter(([, meter]) => api.meterHandle(`${meter}:Facility`) !== undefined)
    .map(([fuel, meter]) => ({ fuel, read: meters(api, [`${meter}:Facility`]) }));
  const hvacOf = (resource: string): string[] => HVAC_USES.map((use) => `${use}:${resource}`);
  const hvacElectricity = meters(api, hvacOf('Electricity'));
  const hvacFuel = meters(api, Object.values(FUELS).flatMap(hvacOf));
  return {
    gather(): void {
      for (const { gather } of thermostats) gather();
    },
    frame(): Frame {
      const burnt = Object.fromEntries(fuels.map(({ fuel, read }) => [fuel, read()]));
      const hvacElectricityKwh = hvacElectricity();
      const energies = {
        electricityKwh: electricity(),
        fuelKwh: Object.values(burnt).reduce((sum, kwh) => sum + kwh, 0),
        hvacKwh: hvacElectricityKwh + hvacFuel(),
        hvacElectricityKwh,
      };
      const frame = {
        day: api.day(),
        outdoorC: outdoor(),
        ...energies,
        fuels: burnt,
        zones: thermostats.map(({ state }) => state()),
      };
      if (api.misread()) throw new Error('EnergyPlus refused one of its own handles');
      const numbers = [frame.outdoorC, ...[energies, ...frame.zones].flatMap(Object.values)];
      if (!numbers.every(Number.isFinite)) throw new Error('the model has diverged: a result is not a number');
      return frame;
    },
    set(zone: number, setpoint: Setpoint, value: number): number {
      const target = thermostats[zone];
      if (!target) throw new Error(`there is no zone ${zone}`);
      return target.set(setpoint, value);
    },
  };
}
