import type { Api } from './api.ts';
import type { Frame, ZoneState } from './protocol.ts';
import type { Setpoint } from './zones.ts';

export type Exchange = {
  frame(): Frame;
  /** Returns what the actuator holds afterwards. */
  set(zone: number, setpoint: Setpoint, value: number): number;
};

const JOULES_PER_KWH = 3.6e6;
const OUTDOOR = ['Site Outdoor Air Drybulb Temperature', 'Environment'] as const;
const VARIABLES = {
  temperature: 'Zone Mean Air Temperature',
  operative: 'Zone Operative Temperature',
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
const FUELS = [
  ...['NaturalGas', 'Propane', 'FuelOilNo1', 'FuelOilNo2', 'Diesel', 'Gasoline', 'Coal', 'OtherFuel1', 'OtherFuel2'],
  ...['DistrictHeatingWater', 'DistrictHeatingSteam', 'DistrictCooling'],
];
/** By end use, because the meter Electricity:HVAC leaves out chillers, boilers, towers and pumps. */
const HVAC_USES = ['Heating', 'Cooling', 'Fans', 'Pumps', 'HeatRejection', 'Humidifier', 'HeatRecovery'];

/** EnergyPlus keeps only the variables that were asked for before the run. */
export function requestVariables(api: Api, zones: string[]): void {
  api.requestVariable(...OUTDOOR);
  for (const zone of zones) for (const name of Object.values(VARIABLES)) api.requestVariable(name, zone);
}

function variable(api: Api, name: string, key: string): () => number {
  const handle = api.variableHandle(name, key);
  if (handle < 0) throw new Error(`the model has no "${name}" for ${key}`);
  return () => api.variable(handle);
}

/** EnergyPlus makes a meter for whatever the model can use, so one that is absent has nothing to count. */
function meters(api: Api, names: string[]): () => number {
  const handles = names.flatMap((name) => api.meterHandle(name) ?? []);
  return () => handles.reduce((joules, handle) => joules + api.meter(handle), 0) / JOULES_PER_KWH;
}

type Thermostat = { state(): ZoneState; set(setpoint: Setpoint, value: number): number };

function thermostat(api: Api, zone: string): Thermostat {
  const read = (key: keyof typeof VARIABLES): (() => number) => variable(api, VARIABLES[key], zone);
  const [temperature, operative, controlType] = [read('temperature'), read('operative'), read('controlType')];
  const occupancy = api.variableHandle(VARIABLES.occupancy, zone) < 0 ? undefined : read('occupancy');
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
    state: () => ({
      temperature: temperature(),
      operative: operative(),
      ...(occupancy && { occupancy: occupancy() }),
      ...(inUse('heating') && { heating: inForce.heating() }),
      ...(inUse('cooling') && { cooling: inForce.cooling() }),
    }),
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
export function openExchange(api: Api, zones: string[]): Exchange {
  const thermostats = zones.map((zone) => thermostat(api, zone));
  const outdoor = variable(api, ...OUTDOOR);
  const electricity = meters(api, ['ElectricityPurchased:Facility']);
  const fuel = meters(
    api,
    FUELS.map((name) => `${name}:Facility`),
  );
  const hvac = meters(
    api,
    HVAC_USES.flatMap((use) => ['Electricity', ...FUELS].map((name) => `${use}:${name}`)),
  );
  return {
    frame(): Frame {
      const energies = { electricityKwh: electricity(), fuelKwh: fuel(), hvacKwh: hvac() };
      const frame = {
        day: api.day(),
        outdoorC: outdoor(),
        ...energies,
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
