import type { Driver } from '../../src/core/driver.ts';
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

  connections() {
    const buses = new Map<string, { bus: Bus; users: number }>();
    return {
      open(settings, context) {
        const key = `${settings.tcp.host.toLowerCase()}:${settings.tcp.port}`;
        const shared = buses.get(key) ?? { bus: openBus(tcpLink(settings.tcp)), users: 0 };
        buses.set(key, shared);
        shared.users++;
        return {
          ...modbusDevice(settings, shared.bus, context),
          async close() {
            if (--shared.users > 0) return;
            buses.delete(key);
            shared.bus.close();
          },
        };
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
