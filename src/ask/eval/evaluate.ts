import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { ToolRegistry } from '../../tools/registry.ts';
import { siteTools } from '../../tools/site/index.ts';
import { voiceOf } from '../answer/voice.ts';
import { runRequest } from '../run.ts';
import { catalogueOf } from '../understand/catalogue.ts';
import { stepsAccepted, stepsDone } from './labels.ts';
import type { Request, RequestFile } from './requests.ts';
import { simulatedSite } from './site.ts';

/** `got` is in the notation of the labels. */
export type Graded = Request & {
  got: string;
  answer: string;
  right: boolean;
  wrong_change: boolean;
  by_model: boolean;
  latency_ms: number;
};

type Tally = { right: number; of: number };

export type Score = Tally & {
  percent: number;
  wrong_changes: number;
  two_step: Tally;
  kinds: Record<string, Tally>;
  sites: Record<string, Tally>;
  /** Of the requests that take one step. */
  median_ms: number | null;
  /** The requests that the rules did not settle alone. */
  by_model: Tally & { median_ms: number | null };
};

/** Puts each request through all that `ask` does short of the envelope, with no memory of the one before. */
export async function* evaluate(file: RequestFile, requests: Request[], model?: Model): AsyncGenerator<Graded> {
  const { signal } = new AbortController();
  for (const [name, sketch] of Object.entries(file.sites)) {
    const { site, outline } = simulatedSite(sketch, file.now);
    const tools = new ToolRegistry(siteTools, site);
    const notation = { file, timezone: sketch.timezone, outline };
    const surroundings = {
      site,
      model,
      signal,
      catalogue: catalogueOf(outline),
      voice: voiceOf('en', sketch.timezone),
      emit() {},
      call: (tool: string, input: unknown) =>
        tools.call(tool, input, 'eval', { site, services: undefined, data: {}, signal }),
    };
    for (const request of requests.filter((each) => each.site === name)) {
      const start = performance.now();
      const { status, calls, change, lines, isByModel, modelProblem } = await runRequest(
        request.text,
        {},
        surroundings,
      );
      const latency_ms = Math.round(performance.now() - start);
      // Going on would score the rules under the model's name.
      if (modelProblem) throw new Failure(`the model gave no answer: ${modelProblem}`);
      const done = stepsDone(calls, change, notation);
      const accepted = stepsAccepted(request.label, notation);
      yield {
        ...request,
        got: done.join('; ') || 'none',
        answer: lines.join('\n'),
        right: accepted.some((steps) => isDeepStrictEqual(steps, done) && (status === 'answered') === steps.length > 0),
        wrong_change: change !== undefined && !accepted.some((steps) => steps.at(-1) === done.at(-1)),
        by_model: isByModel === true,
        latency_ms,
      };
    }
  }
}

export function scoreOf(results: Graded[]): Score {
  const tally = (some: Graded[] = []): Tally => ({ right: some.filter(({ right }) => right).length, of: some.length });
  const by = (key: 'kind' | 'site'): Record<string, Tally> =>
    Object.fromEntries([...Map.groupBy(results, (result) => result[key])].map(([name, some]) => [name, tally(some)]));
  const asked = results.filter(({ by_model }) => by_model);
  const all = tally(results);
  return {
    ...all,
    percent: Math.round((1000 * all.right) / all.of) / 10,
    wrong_changes: results.filter(({ wrong_change }) => wrong_change).length,
    two_step: by('kind').two_step ?? tally(),
    kinds: by('kind'),
    sites: by('site'),
    median_ms: medianMs(results),
    by_model: { ...tally(asked), median_ms: medianMs(asked) },
  };
}

function medianMs(results: Graded[]): number | null {
  const times = results.flatMap(({ kind, latency_ms }) => (kind === 'two_step' ? [] : latency_ms));
  return times.sort((a, b) => a - b)[times.length >> 1] ?? null;
}
