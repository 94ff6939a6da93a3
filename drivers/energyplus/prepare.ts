import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Failure, InvalidInput, messageOf } from '../../src/core/errors.ts';
import { decodeIdf, fieldsOf, parseIdf, replaceObjects } from './idf.ts';
import type { Installation } from './installation.ts';
import { choosePeriod, type Dates, type Period, STEPS_PER_HOUR } from './period.ts';
import { thermostatZones, type Zone } from './zones.ts';

/** `folder` takes the prepared copy of the model, and all that EnergyPlus writes. */
export type Job = Dates & { installation: Installation; model: string; weather: string; folder: string };

export type Prepared = Job & { idf: string; period: Period; zones: Zone[] };

async function readInput(path: string, what: string): Promise<Buffer> {
  return readFile(path).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ENOENT' ? 'there is no such file' : error.message;
    throw new InvalidInput(`cannot read the ${what} ${path}: ${cause}`);
  });
}

/** The library cannot expand templates itself. What ExpandObjects objects to, it writes into the model for EnergyPlus. */
async function expandTemplates(text: string, { installation, folder, model }: Job): Promise<string> {
  await writeFile(join(folder, 'in.idf'), text);
  const dictionary = join(installation.home, 'Energy+.idd');
  if (existsSync(dictionary)) await copyFile(dictionary, join(folder, 'Energy+.idd'));
  try {
    await promisify(execFile)(join(installation.home, 'ExpandObjects'), { cwd: folder });
    return decodeIdf(await readFile(join(folder, 'expanded.idf')));
  } catch (error) {
    throw new Failure(`ExpandObjects could not expand the HVACTemplate objects of ${model}: ${messageOf(error)}`);
  }
}

/** Keeps the model's sizing, and runs the weather file in place of the design days. */
function weatherRun(own: string[] = []): string[] {
  const [zoneSizing = '', systemSizing = '', plantSizing = '', , , ...rest] = own;
  return [zoneSizing, systemSizing, plantSizing, 'No', 'Yes', ...rest];
}

/** Writes a copy of the model that runs the period in 15-minute steps. The user's files are only read. */
export async function prepare(job: Job): Promise<Prepared> {
  let text = decodeIdf(await readInput(job.model, 'model'));
  if (text.trimStart().startsWith('{')) {
    throw new InvalidInput(`${job.model} is JSON, not an IDF. EnergyPlus's ConvertInputFormat turns epJSON into one.`);
  }
  await readInput(job.weather, 'weather file');
  await mkdir(job.folder, { recursive: true });
  if (parseIdf(text).some(({ type }) => type.startsWith('hvactemplate:'))) text = await expandTemplates(text, job);

  const objects = parseIdf(text);
  const period = choosePeriod(job, fieldsOf(objects, 'RunPeriod')[0]);
  const idf = resolve(job.folder, 'prepared.idf');
  await writeFile(
    idf,
    replaceObjects(text, {
      RunPeriod: period.runPeriod,
      Timestep: [String(STEPS_PER_HOUR)],
      SimulationControl: weatherRun(fieldsOf(objects, 'SimulationControl')[0]),
    }),
  );
  return { ...job, idf, period, zones: thermostatZones(objects) };
}
