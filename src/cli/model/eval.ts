import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { evaluate, type Graded, type Score, scoreOf } from '../../ask/eval/evaluate.ts';
import { type Request, readRequests } from '../../ask/eval/requests.ts';
import { turnFor } from '../../ask/understand/prompt.ts';
import { existingSiteFile } from '../../config/location.ts';
import { loadSite } from '../../config/site.ts';
import { MINUTE } from '../../core/duration.ts';
import { Failure, InvalidInput } from '../../core/errors.ts';
import { suggestion } from '../../core/suggest.ts';
import { cacheFolder, modelFile, packageRoot } from '../../host/folders.ts';
import { createLog, logLevel } from '../../host/log.ts';
import { progressBar } from '../../host/progress.ts';
import { Models } from '../../inference/models.ts';
import { print, printJson, type SiteOptions, table } from '../output.ts';

type EvalOptions = SiteOptions & {
  requests?: string;
  only?: string;
  oneIn: number;
  threads?: number;
  failures?: boolean;
};
type Settings = Parameters<Models['adopt']>[0][string];

const PATIENCE_MS = 5 * MINUTE;

export async function evalModel(name: string | undefined, options: EvalOptions): Promise<void> {
  const { file, requests } = readRequests(options.requests ?? join(packageRoot(), 'config/eval/requests.yaml'));
  const chosen = selection(requests, options);
  const models = new Models(createLog({ level: logLevel('error'), format: 'text' }), join(cacheFolder(), 'prompts'));
  const results: Graded[] = [];
  try {
    if (name !== 'none') await models.adopt({ scored: { ...settingsOf(name, options), timeout: PATIENCE_MS } });
    const model = models.get('scored');
    if (model) console.error('Loading the model, and reading its instructions ...');
    const warm = await model?.answer(turnFor('hello'), { waitMs: 4 * PATIENCE_MS });
    if (warm?.answered === false) throw new Failure(`the model gave no answer: ${warm.why}`);
    const bar = model && progressBar('Scoring', chosen.length, 'requests');
    try {
      for await (const result of evaluate(file, chosen, model)) {
        results.push(result);
        bar?.update(results.length);
      }
    } finally {
      bar?.stop();
    }
  } finally {
    await models.adopt({});
  }
  const score = scoreOf(results);
  const model = basename(name ?? modelFile(undefined));
  const failures = options.failures ? results.filter(({ right }) => !right) : undefined;
  if (options.json) printJson({ model, simulated: true, ...score, failures });
  else print(...(failures ?? []).flatMap(failureLines), ...scoreLines(model, score));
}

function settingsOf(name: string | undefined, { config, threads }: EvalOptions): Settings {
  if (name === undefined || /[./]/.test(name) || existsSync(name)) {
    const file = modelFile(name);
    if (!existsSync(file)) throw new InvalidInput(`${file} does not exist; name a GGUF file, an alias or "none"`);
    return { file, timeout: PATIENCE_MS, threads: threads ?? Math.min(4, availableParallelism()) };
  }
  const models = new Map(Object.entries(loadSite(existingSiteFile(config)).site.models));
  const settings = models.get(name);
  if (!settings) throw new InvalidInput(`the site file has no model "${name}"; ${suggestion(name, models.keys())}`);
  return threads === undefined ? settings : { ...settings, threads };
}

function selection(requests: Request[], { only, oneIn }: EvalOptions): Request[] {
  const names = only?.split(',') ?? [];
  const known = new Set(requests.flatMap(({ kind, site }) => [kind, site]));
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined)
    throw new InvalidInput(`--only: no kind or site is "${unknown}"; ${suggestion(unknown, known)}`);
  const fits = (key: 'kind' | 'site', request: Request): boolean =>
    names.includes(request[key]) || !requests.some((other) => names.includes(other[key]));
  const chosen = requests
    .filter((each) => fits('kind', each) && fits('site', each))
    .filter((_, index) => index % oneIn === 0);
  if (chosen.length === 0) throw new InvalidInput('there are no such requests');
  return chosen;
}

function failureLines({ site, text, label, got, answer, wrong_change }: Graded): string[] {
  const did = got === 'none' ? `none: ${answer}` : got;
  return [
    `${wrong_change ? 'WRONG CHANGE ' : ''}${site}: ${text}`,
    `  label: ${label}`,
    `  got:   ${did.slice(0, 200)}`,
  ];
}

function scoreLines(model: string, score: Score): string[] {
  const share = ({ right, of }: Score['two_step']): string => `${right} of ${of} (${Math.round((100 * right) / of)} %)`;
  const time = ({ median_ms }: Score | Score['by_model']): string => (median_ms === null ? '-' : `${median_ms} ms`);
  return table([
    ['model', model],
    ['fully right', share(score)],
    ['wrong changes', String(score.wrong_changes)],
    ['median, one step', time(score)],
    ...(score.by_model.of > 0
      ? [['put to the model', `${share(score.by_model)} right, median ${time(score.by_model)}`]]
      : []),
    ...Object.entries({ ...score.kinds, ...score.sites }).map(([name, tally]) => [`  ${name}`, share(tally)]),
  ]);
}
