import type { Device, DeviceContext, Driver, Listener } from '../../src/core/driver.ts';
import { modbusDevice } from './device.ts';
import { pointSpecs } from './points/specs.ts';
import { examine } from './probe/examine.ts';
import { probe } from './probe/probe.ts';
import { review } from './review.ts';
import { type DeviceSettings, deviceSettings, withPointsOf } from './settings.ts';
import { BusPool } from './wire/pool.ts';

export const modbusDriver: Driver<DeviceSettings> = {
  schema: deviceSettings,
  withPointsOf,
  points: pointSpecs,
  review,

  connections() {
    const pool = new BusPool();
    return {
      open: (settings, context) => openDevice(pool, settings, context),
      buses: () => pool.loads(),
      probe: (request, context) => probe(pool, request, context),
      examine: (context) => examine(pool, context),
    };
  },
};

function openDevice(pool: BusPool, settings: DeviceSettings, context: DeviceContext): Device {
  const seat = pool.seatDevice(settings);
  const whileOpen = (): Listener | undefined => (seat.isClosed() ? undefined : context.listener);
  const listener: Listener = {
    reading: (reading) => whileOpen()?.reading(reading),
    up: () => whileOpen()?.up(),
    down: (cause) => whileOpen()?.down(cause),
  };
  return {
    ...modbusDevice(settings, seat, { ...context, listener }),
    stats: seat.stats,
    close: async () => seat.close(),
  };
}
