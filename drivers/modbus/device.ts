import type { Delivery, Device, DeviceContext, Permit, Poll } from '../../src/core/driver.ts';
import type { Reading } from '../../src/core/sample.ts';
import { Admission } from './points/admission.ts';
import { writePoint } from './points/point-write.ts';
import { declaredPoints, type Point, pointsOf } from './points/points.ts';
import { markBad, type Polled, Reader } from './points/reader.ts';
import type { Model } from './points/sunspec-chain.ts';
import { sunspecPoints } from './points/sunspec-models.ts';
import { unitOn } from './points/unit-access.ts';
import type { DeviceSettings } from './settings.ts';
import type { Bus } from './wire/bus.ts';
import type { Fault } from './wire/client.ts';

export function modbusDevice(settings: DeviceSettings, bus: Bus, context: DeviceContext): Omit<Device, 'close'> {
  const { id, listener, clock } = context;
  const unit = unitOn(bus, settings);
  const admission = new Admission(settings, unit, clock);
  const declared = declaredPoints(settings);
  const writable = new Map(declared.filter((point) => point.writable).map((point) => [point.name, point]));
  /** The points that were read back since their latest poll began. What that poll holds of them may be older. */
  const overtaken = new Set<string>();
  let loggedRefusal: string | undefined;

  function pollOf(everyMs: number, points: Point[]): Poll {
    const written = points.filter((point) => point.writable).map(({ name }) => name);
    let placed = place(undefined);

    /** A SunSpec device's points move with its model, and a short model leaves some out. */
    function place(model: Model | undefined): { model?: Model; reader: Reader; absent: Point[] } {
      const found = model
        ? pointsOf(settings, { ...sunspecPoints(model), ...settings.points }).filter(({ every }) => every === everyMs)
        : points;
      const absent = model ? points.filter(({ name }) => !found.some((point) => point.name === name)) : [];
      return { model, reader: new Reader(found, settings, unit, context), absent };
    }

    function starting(): void {
      for (const name of written) overtaken.delete(name);
    }

    async function read(): Promise<Polled> {
      const obstacle = admission.isDue() ? await admission.check('poll') : undefined;
      if (obstacle) return turnedAway(points, obstacle);
      loggedRefusal = undefined;
      if (placed.model !== admission.model) placed = place(admission.model);
      const polled = await placed.reader.read(starting);
      markBad(polled.reading, placed.absent, 'unsupported');
      for (const name of written) if (overtaken.has(name)) delete polled.reading.values[name];
      return polled;
    }

    async function run(): Promise<void> {
      const { reading, outage } = await read();
      if (bus.isClosed()) return;
      if (outage) {
        admission.revoke();
        listener.down(outage.cause);
      } else listener.up();
      listener.reading(reading);
    }

    return { everyMs, run };
  }

  function turnedAway(points: Point[], obstacle: Fault): Polled {
    const reading = markBad({ at: clock.now(), values: {} }, points, obstacle.reason);
    if (obstacle.reason !== 'refused') return { reading, outage: obstacle };
    if (loggedRefusal !== obstacle.cause) context.log.warn(`${id}: cannot check what it is: ${obstacle.cause}`);
    loggedRefusal = obstacle.cause;
    return { reading };
  }

  async function write(permit: Permit): Promise<Delivery> {
    const point = writable.get(permit.name);
    if (!point) return { outcome: 'not_sent', detail: `${id} has no writable point ${permit.name}` };
    const readBack = (reading: Reading): void => {
      overtaken.add(point.name);
      listener.reading(reading);
    };
    return writePoint(point, permit, { unit, admission, clock, readBack });
  }

  const periods = Map.groupBy(declared, ({ every }) => every);
  return { polls: [...periods].map(([everyMs, points]) => pollOf(everyMs, points)), writer: { write } };
}
