import { z } from 'zod';
import type { Delivery, Device, DeviceContext, Driver, Permit } from '../../src/core/driver.ts';
import { messageOf } from '../../src/core/errors.ts';
import { formatValue, type PointSpec, sameValue } from '../../src/core/point.ts';
import type { Reading } from '../../src/core/sample.ts';
import { STEP_MS, STEPS_PER_HOUR } from './period.ts';
import type { Frame } from './protocol.ts';
import type { Session } from './session.ts';

/** `zone` is a zone's name in the model. A device without one is the facility. */
export type Settings = { zone?: string | undefined };

/** How the model's exact values reach the daemon. */
export type Instruments = {
  /** What a sensor shows. `id` is its point's. */
  sense?(celsius: number, id: string, wall: number): number;
  /** The thermostats hold only multiples of this. */
  resolutionC?: number | undefined;
};

type Simulated = Omit<Device, 'close'> & { report(frame: Frame): void };

const SENSED = ['temperature', 'operative'];

function point(unit: string, writable = false): PointSpec {
  return { type: 'number', unit, writable, maxAgeMs: 2 * STEP_MS };
}

/** Each power is the mean over the last timestep. */
const FACILITY_POINTS = {
  power: point('kW'),
  fuel_power: point('kW'),
  hvac_power: point('kW'),
  outdoor_temperature: point('degC'),
};

function facilityDevice({ clock, listener }: DeviceContext): Simulated {
  return {
    polls: [],
    writer: { write: async () => ({ outcome: 'not_sent', detail: 'the facility has no writable point' }) },
    report(frame: Frame): void {
      const values: Record<keyof typeof FACILITY_POINTS, number> = {
        power: frame.electricityKwh * STEPS_PER_HOUR,
        fuel_power: frame.fuelKwh * STEPS_PER_HOUR,
        hvac_power: frame.hvacKwh * STEPS_PER_HOUR,
        outdoor_temperature: frame.outdoorC,
      };
      listener.reading({ at: clock.now(), values });
    },
  };
}

function zonePoints(session: Session, index: number, { resolutionC }: Instruments): Record<string, PointSpec> {
  const setpoint = point('degC', true);
  if (resolutionC) setpoint.nearest = (value) => Number((Math.round(value / resolutionC) * resolutionC).toFixed(6));
  return {
    temperature: point('degC'),
    operative: point('degC'),
    ...(session.frame?.zones[index]?.occupancy !== undefined && { occupancy: point('people') }),
    ...Object.fromEntries(session.zones[index]?.setpoints.map((name) => [name, setpoint]) ?? []),
  };
}

function zoneDevice(session: Session, index: number, instruments: Instruments, context: DeviceContext): Simulated {
  const { id, clock, listener } = context;
  const { sense } = instruments;
  const names = Object.keys(zonePoints(session, index, instruments));

  async function write(permit: Permit): Promise<Delivery> {
    const { name, value } = permit;
    const setpoint = session.zones[index]?.setpoints.find((candidate) => candidate === name);
    if (!setpoint || typeof value !== 'number') return { outcome: 'not_sent', detail: `${name} is not a setpoint` };
    const objection = permit.objection();
    if (objection !== undefined) return { outcome: 'not_sent', detail: objection };
    try {
      const held = await session.set(index, setpoint, value);
      listener.reading({ at: clock.now(), values: { [name]: held }, readBack: true });
      if (sameValue(held, value)) return { outcome: 'confirmed' };
      return { outcome: 'mismatch', detail: `EnergyPlus holds ${formatValue(held, 'degC')}` };
    } catch (error) {
      listener.down('EnergyPlus has stopped');
      return { outcome: 'unknown', detail: messageOf(error) };
    }
  }

  function report(frame: Frame): void {
    const state: Record<string, number | undefined> = frame.zones[index] ?? {};
    const values: Reading['values'] = {};
    const bad: Reading['bad'] = {};
    for (const name of names) {
      const value = state[name];
      if (value === undefined) bad[name] = 'no_data';
      else values[name] = sense && SENSED.includes(name) ? sense(value, `${id}.${name}`, clock.now().wall) : value;
    }
    listener.reading({ at: clock.now(), values, bad });
  }

  return { polls: [], writer: { write }, report };
}

/**
 * The devices of a session that has run its first step, which is when a zone's points are known. They push their values
 * after each timestep. The session stays its owner's to step and to close.
 */
export function energyPlusDriver(session: Session, instruments: Instruments = {}): Driver<Settings> {
  const indexOf = (zone: string): number => session.zones.findIndex(({ name }) => name === zone);
  const zone = z.string().refine((name) => indexOf(name) >= 0, 'the model has no thermostat in a zone of this name');
  return {
    schema: z.strictObject({ zone: zone.optional() }),
    points: ({ zone }) => (zone === undefined ? FACILITY_POINTS : zonePoints(session, indexOf(zone), instruments)),
    connections() {
      const devices = new Set<Simulated>();
      session.onFrame = (frame) => {
        for (const device of devices) device.report(frame);
      };
      return {
        open({ zone }, context) {
          const device =
            zone === undefined ? facilityDevice(context) : zoneDevice(session, indexOf(zone), instruments, context);
          devices.add(device);
          context.listener.up();
          if (session.frame) device.report(session.frame);
          return { ...device, close: async () => void devices.delete(device) };
        },
      };
    },
  };
}
