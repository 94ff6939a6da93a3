import { rounded } from '../../src/core/arithmetic.ts';
import type { Delivery, Device, DeviceContext, Driver, Permit } from '../../src/core/driver.ts';
import { formatValue, sameValue } from '../../src/core/point.ts';
import type { Reading } from '../../src/core/sample.ts';
import { Feeder } from './feeder.ts';
import { feederPoints } from './points.ts';
import { type FeederSettings, feederSettings } from './settings.ts';

export const feederDriver: Driver<FeederSettings> = {
  schema: feederSettings,
  files: ['case'],
  isSimulated: true,
  points: ({ network, every }) =>
    Object.fromEntries(
      [...feederPoints(network)].map(([name, { type, unit, nearest, write }]) => [
        name,
        { type, unit, nearest, writable: write !== undefined, maxAgeMs: Math.max(3 * every, 3000) },
      ]),
    ),
  connections: () => ({ open }),
};

function open(settings: FeederSettings, { clock, listener }: DeviceContext): Device {
  const feeder = new Feeder(settings);
  const points = feederPoints(settings.network);
  let isClosed = false;

  function read(): Reading {
    const now = clock.now();
    const { network, flow } = feeder.step(now);
    const moment = { feeder, now, network, flow: flow.converged ? flow : undefined };
    const reading: Reading = { at: now, values: {} };
    for (const [name, point] of points) {
      const value = point.read(moment);
      if (value === undefined) reading.bad = Object.assign(reading.bad ?? {}, { [name]: 'invalid' });
      // A meter shows no solver's noise.
      else reading.values[name] = typeof value === 'number' && !point.write ? rounded(value, 6) : value;
    }
    return reading;
  }

  async function run(): Promise<void> {
    if (isClosed) return;
    listener.up();
    listener.reading(read());
  }

  async function write({ name, value, objection }: Permit): Promise<Delivery> {
    const detail = isClosed ? 'the simulator has stopped' : objection();
    if (detail !== undefined) return { outcome: 'not_sent', detail };
    points.get(name)?.write?.(feeder, value);
    const reading = read();
    listener.reading({ ...reading, readBack: true });
    const shown = reading.values[name];
    if (sameValue(shown, value)) return { outcome: 'confirmed' };
    return { outcome: 'mismatch', detail: `it reads back as ${formatValue(shown ?? 'nothing')}` };
  }

  async function close(): Promise<void> {
    isClosed = true;
  }
  return { polls: [{ everyMs: settings.every, run }], writer: { write }, close };
}
