import { vi } from 'vitest';
import { LOG_LEVELS } from '../../src/core/log.ts';
import { systemClock } from '../../src/host/clock.ts';

/** Waits for an assertion to hold. The deadline is only there to end a test that has failed. */
export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 20_000, interval: 10 });

/** Opens a driver on site-file entries, with no daemon, and keeps what each device tells its listener. */
export function openBench(context, driver, entries, brokers = {}) {
  const settings = new Map(Object.entries(entries).map(([id, entry]) => [id, driver.schema.parse(entry)]));
  const heard = new Map([...settings.keys()].map((id) => [id, { readings: [], latest: {}, state: 'silent' }]));
  const logged = [];
  const log = Object.fromEntries(LOG_LEVELS.map((level) => [level, (message) => logged.push(message)]));

  function listener(id) {
    const device = heard.get(id);
    return {
      up: () => Object.assign(device, { state: 'up', cause: undefined }),
      down: (cause) => Object.assign(device, { state: 'down', cause }),
      reading(reading) {
        device.readings.push(reading);
        Object.assign(device.latest, reading.values);
        for (const [name, bad] of Object.entries(reading.bad ?? {})) device.latest[name] = { bad };
        for (const [name, stale] of Object.entries(reading.stale ?? {})) device.latest[name] = { stale };
      },
    };
  }

  const connections = driver.connections();
  const open = (id, entry) =>
    connections.open(entry, { id, clock: systemClock, log, broker: brokers[entry.broker], listener: listener(id) });
  const devices = new Map([...settings].map(([id, entry]) => [id, open(id, entry)]));
  const close = () => Promise.all([...devices.values()].map((device) => device.close()));
  context.onTestFinished(close);
  for (const [id, { polls, writer, stats, close }] of devices) {
    const device = heard.get(id);
    Object.assign(device, { stats, close });
    device.points = driver.points(settings.get(id));
    device.write = (name, value, objection = () => undefined) => writer.write({ name, value, objection });
    device.poll = async () => {
      for (const { run } of polls) await run();
      return device.latest;
    };
  }
  return { ...Object.fromEntries(heard), logged, connections, close };
}

/** What a driver's schema has against an entry, as `path: message`. */
export function complaints(driver, entry) {
  return driver.schema.safeParse(entry).error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}`) ?? [];
}
