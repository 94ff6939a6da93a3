import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { parseSite, type Site } from '../../src/config/site.ts';
import { virtualClock } from '../../src/core/clock.ts';
import type { Device, DeviceContext, Driver } from '../../src/core/driver.ts';
import { MINUTE } from '../../src/core/duration.ts';
import type { Log } from '../../src/core/log.ts';
import { startDaemon } from '../../src/daemon.ts';
import type { Meaning } from '../../src/notes/note.ts';
import { Store } from '../../src/store/store.ts';

export const ZONES = ['lobby', 'zone-1', 'zone-2', 'zone-3', 'boardroom', 'lab', 'east_wing', 'canteen'];
export const TIMEZONE = 'America/Chicago';
/** When every note is written: a Tuesday morning. */
export const NOW = Date.parse('2026-12-15T09:30:00-06:00');
export const STEP_MS = 30 * MINUTE;

export type Setpoints = { heating: number; cooling: number };

/** A simulated room that rests at 23 °C, and obeys its thermostat at once. */
export function roomAt({ heating, cooling }: Setpoints): number {
  return Math.min(cooling, Math.max(heating, 23));
}

function openRoom({ clock, listener }: DeviceContext): Device {
  const held: Setpoints = { heating: 20, cooling: 26 };
  async function report(): Promise<void> {
    listener.up();
    listener.reading({ at: clock.now(), values: { ...held, air: roomAt(held) } });
  }
  return {
    polls: [{ everyMs: STEP_MS, run: report }],
    writer: {
      async write({ name, value }) {
        Object.assign(held, { [name]: value });
        await report();
        return { outcome: 'confirmed' };
      },
    },
    close: async () => undefined,
  };
}

const point = { type: 'number', writable: true, maxAgeMs: 2 * STEP_MS } as const;
const room: Driver = {
  schema: z.object({}),
  points: () => ({ air: point, heating: point, cooling: point }),
  connections: () => ({ open: (_, context) => openRoom(context) }),
};

export function office(dataDir: string): Site {
  const each = (entry: (zone: string) => object): object =>
    Object.fromEntries(ZONES.map((zone) => [zone, entry(zone)]));
  const writers = ['agent:comfort'];
  const document = {
    site: { id: 'office', timezone: TIMEZONE },
    mode: 'live',
    data_dir: dataDir,
    devices: each(() => ({ driver: 'room' })),
    limits: {
      '*.heating': { min: 15, max: 25, fallback: 20, writers },
      '*.cooling': { min: 19, max: 30, fallback: 26, writers },
    },
    schedules: { office: { weekly: { 'mon-fri': ['08:00-18:00'] } } },
    zones: each((zone) => ({
      temperature: `${zone}.air`,
      heating: `${zone}.heating`,
      cooling: `${zone}.cooling`,
      occupied: 'office',
    })),
    agents: { comfort: { type: 'energy', every: '30m', config: { controller: 'mpc' } } },
  };
  return parseSite(document, { dir: dataDir, drivers: { room } });
}

/** What the real daemon has the thermostats at, in each step from `NOW` on, having started with this note on disk. */
export async function setpointsUntil(end: number, meaning: Meaning | undefined, log: Log): Promise<Setpoints[][]> {
  const dataDir = await mkdtemp(join(tmpdir(), 'gridwarden-notes-'));
  const clock = virtualClock(NOW);
  const store = await Store.open(dataDir, log, false, clock);
  await store.saveSetting('notes', {
    count: 1,
    notes: [
      {
        id: '1',
        text: '',
        writer: 'operator',
        added: NOW,
        expires: end,
        meaning,
        problem: meaning ? undefined : 'none',
      },
    ],
  });
  await store.close();
  const daemon = await startDaemon(office(dataDir), { log, clock, simulation: true, deferred: true });
  const steps: Setpoints[][] = [];
  try {
    for (; clock.now().wall < end; clock.advance(STEP_MS)) {
      await daemon.settle();
      const values = new Map(daemon.operations.points().map(({ id, value }) => [id, Number(value)]));
      const at = (id: string): number => values.get(id) ?? Number.NaN;
      steps.push(ZONES.map((zone) => ({ heating: at(`${zone}.heating`), cooling: at(`${zone}.cooling`) })));
    }
  } finally {
    await daemon.stop();
    await rm(dataDir, { recursive: true });
  }
  return steps;
}
