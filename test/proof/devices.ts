import { z } from 'zod';
import { VALUES } from './site.ts';

export const FRESH_MS = 3000;
const never = new Promise(() => undefined);
const POINTS = Object.groupBy(Object.keys(VALUES), (id) => id.split('.')[0]);
const nameOf = (id) => id.split('.')[1];

/** What a flaky device does with a write: whether it takes the value, and what it answers. */
const FATES = {
  taken: { takes: 'now', outcome: 'confirmed' },
  refused: { outcome: 'failed' },
  ignored: { outcome: 'mismatch' },
  sluggish: { takes: 'later', outcome: 'mismatch' },
  lost: { outcome: 'unknown' },
  reply_lost: { takes: 'now', outcome: 'unknown' },
  late: { takes: 'later', outcome: 'unknown' },
};

/** The plant, which outlives the daemon. It tells the checker all that is true, reported and written. */
export class Devices {
  values = { ...VALUES };
  entries = Object.fromEntries(Object.keys(POINTS).map((id) => [id, { driver: 'fake', id }]));
  /** By device: `slow`, `flaky`, `offline`, or `mute` for one that reports nothing, not even a fault. */
  faults = new Map();
  deadPoints = new Set();
  /** By point, a write that has yet to take effect. */
  #landing = new Map();
  #world;

  constructor(world) {
    this.#world = world;
  }

  move(point, value, by) {
    this.values[point] = value;
    this.#world.checker.moved(point, value, by);
  }

  drivers(life) {
    // Like a register with a scale of 0.1.
    const nearest = (value) => (Math.abs(value) > 3000 ? undefined : Math.round(value * 10) / 10);
    const spec = (id) => [nameOf(id), { type: typeof VALUES[id], writable: true, maxAgeMs: FRESH_MS, nearest }];
    return {
      fake: {
        schema: z.object({ id: z.string() }),
        points: ({ id }) => Object.fromEntries(POINTS[id].map(spec)),
        connections: () => ({ open: (_, context) => this.#open(life, context) }),
      },
    };
  }

  #open(life, { id: device, clock, listener }) {
    const { time, random, checker } = this.#world;
    const all = POINTS[device].map((id) => [id, nameOf(id)]);

    /** Reads now, and returns how to deliver the reading. */
    const read = (points, readBack) => {
      const [takenAt, at, values, bad] = [time.now(), clock.now(), {}, {}];
      for (const [id, name] of points) {
        if (this.faults.get(device) === 'offline' || this.deadPoints.has(id)) bad[name] = 'timeout';
        else values[name] = this.values[id];
      }
      return () => {
        if (!life.isAlive) return;
        for (const [id, name] of points) checker.reported(id, values[name], takenAt);
        listener.reading({ at, values, bad, readBack });
      };
    };

    const run = async () => {
      const fault = this.faults.get(device);
      if (fault === 'mute') return;
      const deliver = read(all);
      if (fault === 'slow' && random.chance(0.3)) await time.sleep(random.int(1, 2500));
      deliver();
    };

    const send = async ({ name, value, objection }) => {
      const point = `${device}.${name}`;
      const pause = () => time.sleep(this.faults.get(device) === 'slow' ? random.int(100, 4000) : random.int(1, 40));
      await pause();
      if (!life.isAlive) return never;
      const fault = this.faults.get(device);
      const detail = fault === 'offline' ? 'no connection' : objection();
      if (detail) return { outcome: 'not_sent', detail };

      const isCut = fault === 'mute' || this.deadPoints.has(point);
      const fate = isCut
        ? random.pick('lost', 'reply_lost')
        : fault === 'flaky'
          ? random.pick(...Object.keys(FATES))
          : 'taken';
      const { takes, outcome } = FATES[fate];
      // A device works in order, so a write that it still sits on comes first.
      this.#landing.get(point)?.();
      const answered = this.#world.saw(point, value, fate);
      if (takes === 'now') this.move(point, value, 'gateway');
      if (takes === 'later') this.#takeLater(point, value);
      life.reach('after_send');
      if (fault) await pause();
      if (!life.isAlive) return never;
      if (outcome === 'confirmed' || outcome === 'mismatch') read([[point, name]], true)();
      // The read-back decides, and someone may have been at the device since the write.
      const matches = this.values[point] === value;
      const isRead = this.faults.get(device) !== 'offline' && !this.deadPoints.has(point);
      const result = !['confirmed', 'mismatch'].includes(outcome)
        ? outcome
        : !isRead
          ? 'unknown'
          : matches
            ? 'confirmed'
            : 'mismatch';
      answered(result);
      return result === 'confirmed' ? { outcome: result } : { outcome: result, detail: fate };
    };

    // One write at a time, as on a bus.
    let queue = Promise.resolve();
    const write = (permit) => {
      queue = queue.then(() => send(permit));
      return queue;
    };
    return { polls: [{ everyMs: 1000, run }], writer: { write }, close: async () => undefined };
  }

  #takeLater(point, value) {
    const land = () => {
      if (this.#landing.get(point) !== land) return;
      this.#landing.delete(point);
      this.move(point, value, 'gateway');
    };
    this.#landing.set(point, land);
    this.#world.time.after(this.#world.random.int(500, 20_000), land);
  }
}
