// One request, from its words to its answer. Nothing here writes: a change is only worked out.

import { DateTime } from 'luxon';
import { Failure, messageOf } from '../core/errors.ts';
import type { RunEvent } from '../core/events.ts';
import type { Model } from '../core/model.ts';
import type { Figure } from '../tools/site/measure.ts';
import type { SiteView } from '../tools/site-view.ts';
import { resultLines } from './answer/results.ts';
import type { Voice } from './answer/voice.ts';
import { type Call, type Change, type OutputOf, type Step, type ToolName, unclear } from './plan.ts';
import type { Catalogue } from './understand/catalogue.ts';
import { ONE_AT_A_TIME } from './understand/changes.ts';
import { clausesOf } from './understand/clauses.ts';
import { type Interpretation, interpret, type Setting, type Thread, topicIn } from './understand/interpret.ts';
import { LOW } from './understand/measures.ts';
import { moment } from './understand/periods.ts';
import { tidy } from './understand/spelling.ts';
import { topicOf } from './understand/subjects.ts';
import { aboutOf } from './understand/targets.ts';

const MOST_STEPS = 4;

export type Surroundings = {
  site: SiteView;
  catalogue: Catalogue;
  call(tool: string, input: unknown): Promise<unknown>;
  model?: Model;
  /** How long a turn of the model is waited for. */
  waitMs?: number;
  voice: Voice;
  signal: AbortSignal;
  emit(type: RunEvent['type'], content: string, data?: unknown): void;
};

export type Outcome = {
  status: 'answered' | 'unclear' | 'declined' | 'failed';
  lines: string[];
  calls: Call[];
  change?: Change;
  /** A short reply would settle what was unclear. */
  isOpen?: boolean;
  thread: Thread;
  /** The model took part in reading some clause. */
  isByModel?: boolean;
  modelProblem?: string;
};

export async function runRequest(text: string, earlier: Thread, surroundings: Surroundings): Promise<Outcome> {
  const { voice, emit, signal } = surroundings;
  const setting = settingOf(text, surroundings);
  const clauses = clausesOf(setting.request);
  const outcome: Outcome = { status: 'answered', lines: [], calls: [], thread: earlier };
  function end(step: Extract<Step, { text: unknown }>): Outcome {
    const lines = [...outcome.lines, voice.say(step.text.en, step.text.zh)];
    // Half of what was ordered is not what was ordered.
    return { ...outcome, lines, status: step.kind, change: undefined, isOpen: step.kind === 'unclear' && step.isOpen };
  }
  const count = clauses.filter(({ isRemark }) => !isRemark).length;
  if (count === 0 || count > MOST_STEPS) {
    return end(unclear(`Ask from 1 to ${MOST_STEPS} things at a time.`, `请一次提出 1 到 ${MOST_STEPS} 个问题。`));
  }

  let steps = 0;
  for (const clause of clauses) {
    if (clause.isRemark) {
      outcome.thread = { topic: topicIn(clause.text, outcome.thread, setting) };
      continue;
    }
    emit('step_count', String(++steps), { step: steps });
    const meaning = await interpret(
      clause.text,
      outcome.thread,
      outcome.modelProblem ? { ...setting, model: undefined } : setting,
    );
    signal.throwIfAborted();
    const { step, intent, share, about, periods } = meaning;
    outcome.isByModel ||= meaning.isByModel;
    outcome.modelProblem ??= meaning.modelProblem;
    emit('model_output_thinking', `${clause.text}: ${intent}`, { clause: clause.text, intent, confidence: share });
    if (step.kind === 'unclear' || step.kind === 'declined') return end(step);
    outcome.thread = { intent, periods, topic: about && topicOf(about) };
    if (step.kind === 'change') {
      const change = joined(outcome.change, step.change);
      if (!change) return end(ONE_AT_A_TIME);
      outcome.change = change;
      continue;
    }
    try {
      await take(step, { ...meaning, clause: clause.text }, outcome, surroundings);
    } catch (error) {
      if (!(error instanceof Failure) || signal.aborted) throw error;
      return { ...outcome, status: 'failed', change: undefined, lines: [...outcome.lines, messageOf(error)] };
    }
  }
  return outcome;
}

function settingOf(text: string, { site, catalogue, model, waitMs, signal, voice, emit }: Surroundings): Setting {
  let hasSaid = false;
  function onReading(): void {
    if (hasSaid) return;
    hasSaid = true;
    const notice = voice.say(
      'The model is reading its instructions, which it does once.',
      '模型正在读取指令，只需读取一次。',
    );
    emit('model_output_thinking', notice, { warming_up: true });
  }
  const values = new Map(site.points().map(({ id, value }) => [id, value ?? undefined]));
  return {
    request: tidy(text, catalogue),
    catalogue,
    now: DateTime.fromMillis(site.now().wall, { zone: site.facts().timezone }),
    present: (point) => values.get(point),
    model,
    options: { signal, waitMs, onReading },
  };
}

/** Two settings with one hold are judged together. */
function joined(a: Change | undefined, b: Change): Change | undefined {
  if (!a) return b;
  if (a.action !== 'set' || b.action !== 'set' || a.hold_ms !== b.hold_ms) return undefined;
  const writes = [...a.writes, ...b.writes];
  return new Set(writes.map(({ point }) => point)).size === writes.length ? { ...a, writes } : undefined;
}

async function take(
  { tool, input }: Call,
  { about, clause }: Interpretation & { clause: string },
  outcome: Outcome,
  surroundings: Surroundings,
): Promise<void> {
  const { catalogue, voice, emit, site } = surroundings;
  const call = { tool, input } as Call;
  if (outcome.calls.some((made) => JSON.stringify(made) === JSON.stringify(call))) return;
  outcome.calls.push(call);
  emit('parse', `${tool} ${JSON.stringify(input).slice(0, 300)}`, call);
  const output = (await surroundings.call(tool, input)) as OutputOf<ToolName>;
  const zoneOf = (point: string): string | undefined => catalogue.byId.get(point.toLowerCase())?.zone;
  const lines = resultLines(tool, output, voice, { input, zoneOf });
  emit('execution_logs', lines.join('\n'), { tool, output });
  outcome.lines.push(...lines);

  const [first]: Figure[] = 'figures' in output ? output.figures : [];
  const isChoice = 'difference' in output && /\bwhich\b/.test(clause) && output.difference !== null;
  if (tool === 'rank_points' || isChoice) {
    const chosen = isChoice && Number(output.difference) < 0 !== LOW.test(clause) ? output.figures[1] : first;
    const winner = aboutOf(chosen?.point, surroundings, about && topicOf(about).quantity);
    outcome.thread.topic = winner && topicOf(winner);
  }
  if (first?.time && first.statistic !== 'now') {
    const from = DateTime.fromISO(first.time, { zone: site.facts().timezone });
    outcome.thread.moment = moment(from);
  }
}
