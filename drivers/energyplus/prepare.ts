import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Failure, InvalidInput, messageOf } from '../../src/core/errors.ts';
import { decodeIdf, fieldsOf, type IdfObject, parseIdf, replaceObjects } from './idf.ts';
import type { Installation } from './installation.ts';
import { choosePeriod, type Dates, type Period, STEPS_PER_HOUR } from './period.ts';
import { reportObjects } from './report.ts';
import { thermostatZones, type Zone } from './zones.ts';

/** `folder` takes the prepared copy of the model, and all that EnergyPlus writes. */
export type Job = Dates & {
  installation: Installation;
  model: string;
  weather: string;
  folder: string;
  /** In place of the dates. */
  period?: Period;
  /** Leaves out the model's own reports, which can take as long as the run. */
  isQuiet?: boolean;
};

/** SHA-256 of the text, so that a file's name, encoding and line ends make no difference. */
export type Hashes = { model_sha256: string; weather_sha256: string };

export type Prepared = Job & { idf: string; period: Period; zones: Zone[]; hashes: Hashes };

const REPORTS =
  /^output:(variable|variabledictionary|meter.*|sqlite|json|table:.*|surfaces:.*|constructions|schedules)$/;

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

/** A schedule file is as much a part of the model as the IDF. EnergyPlus says where one is missing. */
async function hashModel(text: string, objects: IdfObject[], model: string): Promise<string> {
  const hash = createHash('sha256').update(text);
  for (const file of new Set(fieldsOf(objects, 'Schedule:File').map(([, , name = '']) => name))) {
    hash.update(await readFile(resolve(dirname(model), file)).then(decodeIdf, () => ''));
  }
  return hash.digest('hex');
}

/** Writes a copy of the model that runs the period in 15-minute steps. The user's files are only read. */
export async function prepare(job: Job): Promise<Prepared> {
  let text = decodeIdf(await readInput(job.model, 'model'));
  if (text.trimStart().startsWith('{')) {
    throw new InvalidInput(`${job.model} is JSON, not an IDF. EnergyPlus's ConvertInputFormat turns epJSON into one.`);
  }
  const weather = decodeIdf(await readInput(job.weather, 'weather file'));
  let objects = parseIdf(text);
  const hashes = {
    model_sha256: await hashModel(text, objects, job.model),
    weather_sha256: createHash('sha256').update(weather).digest('hex'),
  };
  await mkdir(job.folder, { recursive: true });
  if (objects.some(({ type }) => type.startsWith('hvactemplate:'))) {
    text = await expandTemplates(text, job);
    objects = parseIdf(text);
  }

  const period = job.period ?? choosePeriod(job, fieldsOf(objects, 'RunPeriod')[0]);
  const idf = resolve(job.folder, 'prepared.idf');
  const replacements = {
    RunPeriod: period.runPeriod,
    Timestep: [String(STEPS_PER_HOUR)],
    SimulationControl: weatherRun(fieldsOf(objects, 'SimulationControl')[0]),
    ...reportObjects(job.isQuiet ? [] : objects),
  };
  await writeFile(idf, replaceObjects(text, replacements, job.isQuiet ? REPORTS : undefined));
  return { ...job, idf, period, zones: thermostatZones(objects), hashes };
}
