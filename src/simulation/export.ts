import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import { Failure, InvalidInput, messageOf } from '../core/errors.ts';
import type { Result } from './result.ts';
import { readSteps, type Step, ZONE_COLUMNS } from './steps.ts';

type Text = Iterable<string> | AsyncIterable<string>;

export type Manifest = Pick<Result, 'run_id' | 'simulated' | 'model_sha256' | 'weather_sha256'> &
  Pick<Result, 'energyplus_version' | 'gridwarden_version'> & {
    files: { name: string; bytes: number; sha256: string }[];
  };

const FACILITY_COLUMNS = ['time', 'outdoor_c', 'power_kw', 'fuel_kw', 'hvac_kw'] as const;

function csv(rows: unknown[][]): string {
  return stringify(rows, { escape_formulas: true, cast: { boolean: String } });
}

function json(value: unknown): string[] {
  return [`${JSON.stringify(value, null, 2)}\n`];
}

function flatten(value: unknown, path: string[] = []): unknown[][] {
  if (typeof value !== 'object' || value === null) return [[path.join('.'), value]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]));
}

function contents(run: Result, folder: string): Record<string, Text> {
  async function* table(header: readonly string[], rows: (step: Step) => unknown[][]): AsyncGenerator<string> {
    yield csv([[...header]]);
    for await (const step of readSteps(folder, run.steps)) yield csv(rows(step));
  }
  async function* array(): AsyncGenerator<string> {
    let opener = '[\n';
    for await (const step of readSteps(folder, run.steps)) {
      yield opener + JSON.stringify(step);
      opener = ',\n';
    }
    yield '\n]\n';
  }
  return {
    'result.json': json(run),
    // The byte-order mark has a spreadsheet read the paths and messages as UTF-8.
    'result.csv': ['\ufeff', csv([['key', 'value'], ...flatten(run)])],
    'steps.json': array(),
    'steps.csv': table(FACILITY_COLUMNS, (step) => [FACILITY_COLUMNS.map((column) => step[column])]),
    'zones.csv': table(['time', 'zone', ...ZONE_COLUMNS], ({ time, zones }) =>
      Object.entries(zones).map(([zone, state]) => [time, zone, ...ZONE_COLUMNS.map((column) => state[column])]),
    ),
  };
}

async function writeOut(target: string, name: string, text: Text): Promise<Manifest['files'][number]> {
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<string> {
    for await (const part of text) {
      hash.update(part);
      yield part;
    }
  }
  const file = createWriteStream(join(target, name), { flags: 'wx' });
  await pipeline(hashed, file);
  return { name, bytes: file.bytesWritten, sha256: hash.digest('hex') };
}

/** Writes all of a run's files into a new or empty folder, or none. */
export async function exportRun(run: Result, folder: string, target: string): Promise<Manifest> {
  const present = await mkdir(target, { recursive: true })
    .then(() => readdir(target))
    .catch((error: unknown) => {
      throw new InvalidInput(`cannot export to ${target}: ${messageOf(error)}`);
    });
  if (present.length > 0) throw new InvalidInput(`${target} is not empty; name another folder with --out`);
  const { run_id, simulated, model_sha256, weather_sha256, energyplus_version, gridwarden_version } = run;
  const inputs = { model_sha256, weather_sha256, energyplus_version, gridwarden_version };
  const manifest: Manifest = { run_id, simulated, ...inputs, files: [] };
  const files = contents(run, folder);
  try {
    for (const [name, text] of Object.entries(files)) manifest.files.push(await writeOut(target, name, text));
    await writeOut(target, 'manifest.json', json(manifest));
    return manifest;
  } catch (error) {
    for (const name of [...Object.keys(files), 'manifest.json']) await rm(join(target, name), { force: true });
    throw new Failure(`nothing was exported: ${messageOf(error)}`);
  }
}
