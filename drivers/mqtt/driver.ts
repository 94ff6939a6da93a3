import type { Driver } from '../../src/core/driver.ts';
import { InvalidInput } from '../../src/core/errors.ts';
import type { PointSpec } from '../../src/core/point.ts';
import { examine } from './examine.ts';
import { probe } from './probe.ts';
import { commandClashes } from './review.ts';
import { isScaled, nearest } from './scaling.ts';
import { openSession, type Session } from './session.ts';
import { type DeviceSettings, deviceSettings, type PointSettings } from './settings.ts';

export const mqttDriver: Driver<DeviceSettings> = {
  schema: deviceSettings,

  points: ({ points }) => Object.fromEntries(Object.entries(points).map(([name, point]) => [name, specOf(point)])),

  review: (devices) => ({ errors: commandClashes(devices), warnings: [] }),

  connections() {
    const sessions = new Map<string, Session>();
    return {
      open(settings, context) {
        const { broker } = context;
        if (broker === undefined) throw new InvalidInput(`there is no broker named ${settings.broker}`);
        const key = JSON.stringify(broker);
        const session = sessions.get(key) ?? openSession(broker, () => sessions.delete(key));
        sessions.set(key, session);
        return session.add(settings, context);
      },
      probe,
      examine,
    };
  },
};

function specOf(point: PointSettings): PointSpec {
  const spec: PointSpec = { type: point.type, unit: point.unit, writable: point.writable, maxAgeMs: point.max_age };
  if (isScaled(point)) spec.nearest = (value) => nearest(value, point);
  if (point.counter) spec.counter = {};
  return spec;
}
