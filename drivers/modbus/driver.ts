import type { Device, Driver } from '../../src/core/driver.ts';
import type { PointSpec } from '../../src/core/point.ts';
import { type Bus, openBus } from './bus.ts';
import { codecFor, nearest } from './codec.ts';
import { modbusDevice } from './device.ts';
import { type DeviceSettings, deviceSettings, type PointSettings } from './settings.ts';
import { tcpLink } from './tcp-link.ts';

const PERIODS_UNTIL_STALE = 3;

export const modbusDriver: Driver<DeviceSettings> = {
  schema: deviceSettings,

  points: ({ points, every }) =>
    Object.fromEntries(Object.entries(points).map(([name, point]) => [name, specOf(point, every)])),

  open(settingsById, context) {
    const buses = new Map<string, Bus>();
    const devices = new Map<string, Device>();
    for (const [id, settings] of settingsById) {
      const key = `${settings.tcp.host.toLowerCase()}:${settings.tcp.port}`;
      const bus = buses.get(key) ?? openBus(tcpLink(settings.tcp));
      buses.set(key, bus);
      devices.set(id, modbusDevice(id, settings, bus, context));
    }
    return {
      devices,
      async close() {
        for (const bus of buses.values()) bus.close();
      },
    };
  },
};

function specOf(point: PointSettings, everyMs: number): PointSpec {
  const spec = { unit: point.unit, writable: point.writable, maxAgeMs: point.max_age ?? PERIODS_UNTIL_STALE * everyMs };
  if (point.type === 'bool') return { ...spec, type: 'boolean' };
  if (point.type === 'string') return { ...spec, type: 'string' };
  const codec = codecFor(point);
  return { ...spec, type: 'number', nearest: (value) => nearest(codec, value) };
}
