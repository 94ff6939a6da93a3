import type { Driver } from '../../src/core/driver.ts';
import { InvalidInput } from '../../src/core/errors.ts';
import type { PointSpec } from '../../src/core/point.ts';
import { nearest } from './payload.ts';
import { openSession } from './session.ts';
import { type DeviceSettings, deviceSettings, type PointSettings } from './settings.ts';

export const mqttDriver: Driver<DeviceSettings> = {
  schema: deviceSettings,

  points: ({ points }) => Object.fromEntries(Object.entries(points).map(([name, point]) => [name, specOf(point)])),

  open(settingsById, context) {
    const groups = [...Map.groupBy(settingsById, ([, { broker }]) => broker)].map(([name, entries]) => {
      const broker = context.brokers[name];
      if (broker === undefined) throw new InvalidInput(`there is no broker named ${name} under \`brokers\``);
      return { broker, entries };
    });
    const sessions = groups.map(({ broker, entries }) => openSession(broker, entries, context));
    return {
      devices: new Map(sessions.flatMap(({ devices }) => [...devices])),
      async close() {
        await Promise.all(sessions.map((session) => session.close()));
      },
    };
  },
};

function specOf(point: PointSettings): PointSpec {
  const spec = { type: point.type, unit: point.unit, writable: point.writable, maxAgeMs: point.max_age };
  return point.scale === undefined ? spec : { ...spec, nearest: (value) => nearest(value, point) };
}
