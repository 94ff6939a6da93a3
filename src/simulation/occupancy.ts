import { hash } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { attendanceModel } from '../../drivers/energyplus/attendance.ts';
import { parseIdf } from '../../drivers/energyplus/idf.ts';
import { type Prepared, prepare } from '../../drivers/energyplus/prepare.ts';
import type { Frame } from '../../drivers/energyplus/protocol.ts';
import { InvalidInput } from '../core/errors.ts';
import { cacheFolder } from '../host/folders.ts';
import { withSession } from './session.ts';

/** For each zone's device, one character a step from `startWall` on: "1" while people are in, and "0" while not. */
export type Occupancy = { startWall: number; zones: Record<string, string> };

const MAX_KEPT = 200;

function cacheFile({ hashes, period, installation }: Prepared): string {
  const key = hash('sha256', JSON.stringify([hashes, period, installation.home]));
  return join(cacheFolder(), 'occupancy', `${key}.json`);
}

/** The cache only saves time, so a run goes on without it. */
async function keep(file: string, occupancy: Occupancy): Promise<void> {
  const folder = dirname(file);
  await mkdir(folder, { recursive: true });
  await writeFile(`${file}.${process.pid}`, JSON.stringify(occupancy));
  await rename(`${file}.${process.pid}`, file);
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
  for (const { path } of files.sort((a, b) => b.time - a.time).slice(MAX_KEPT)) await rm(path);
}

/** Notes who is in during a run on the model's own schedules. `finish` keeps that for later runs of the same period. */
export function occupancyLog(prepared: Prepared): {
  add(frame: Pick<Frame, 'zones'>): void;
  finish(): Promise<Occupancy>;
} {
  const zones: Occupancy['zones'] = Object.fromEntries(prepared.zones.map(({ device }) => [device, '']));
  return {
    add(frame): void {
      for (const [index, { device }] of prepared.zones.entries()) {
        zones[device] += frame.zones[index]?.occupancy ? '1' : '0';
      }
    },
    async finish(): Promise<Occupancy> {
      const occupancy = { startWall: prepared.period.startWall, zones };
      await keep(cacheFile(prepared), occupancy).catch(() => undefined);
      return occupancy;
    },
  };
}

/** Only EnergyPlus knows what a model's schedules, holidays and daylight saving come to, so it is run to find out. */
export async function surveyOccupancy(
  prepared: Prepared,
  { signal, onStep }: { signal?: AbortSignal | undefined; onStep?(step: number, steps: number): void } = {},
): Promise<Occupancy> {
  const kept = await readFile(cacheFile(prepared), 'utf8')
    .then((text): Occupancy => JSON.parse(text))
    .catch(() => undefined);
  if (kept) return kept;
  const folder = join(prepared.folder, 'survey');
  const log = occupancyLog(prepared);
  const whole = await prepare({ ...prepared, folder, isQuiet: true });
  const standIn = attendanceModel(parseIdf(await readFile(whole.idf, 'utf8')), whole.zones);
  const survey = (model: Prepared, roomOf?: number[]): Promise<void> =>
    withSession(model, signal, async (session) => {
      session.runAhead();
      for (let count = 1, frame = await session.step(); frame; count++, frame = await session.step()) {
        signal?.throwIfAborted();
        const { zones } = frame;
        log.add({ zones: roomOf?.flatMap((room) => zones[room] ?? []) ?? zones });
        onStep?.(count, prepared.period.steps);
      }
    });
  if (standIn) {
    const idf = join(dirname(whole.idf), 'stand-in.idf');
    await writeFile(idf, standIn.text);
    // A refusal must come from the user's own model, with its line numbers.
    await survey({ ...whole, idf, zones: standIn.rooms }, standIn.roomOf).catch((error) =>
      error instanceof InvalidInput ? survey(whole) : Promise.reject(error),
    );
  } else {
    await survey(whole);
  }
  await rm(folder, { recursive: true, force: true });
  return log.finish();
}

/** `later` starts where `earlier` ends. */
export function joinOccupancy(earlier: Occupancy, later: Occupancy): Occupancy {
  const zones = Object.entries(earlier.zones).map(([device, steps]) => [device, steps + later.zones[device]]);
  return { startWall: earlier.startWall, zones: Object.fromEntries(zones) };
}
