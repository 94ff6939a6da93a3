// Takes a daemon's requests in plain words, and keeps what spans two calls: conversations, and changes to confirm.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type Clock, isoTime } from '../core/clock.ts';
import { MINUTE } from '../core/duration.ts';
import { Failure, messageOf, NotFound } from '../core/errors.ts';
import { LANGUAGES, type Language, type RunEvent } from '../core/events.ts';
import type { Model } from '../core/model.ts';
import type { PointId, Value } from '../core/point.ts';
import type { AuditRecord, Caller } from '../core/proposal.ts';
import type { SiteView } from '../tools/site-view.ts';
import { type Lookup, outcomeLines, trialLines, understood } from './answer/changes.ts';
import { type Voice, voiceOf } from './answer/voice.ts';
import type { Change } from './plan.ts';
import { Recent } from './recent.ts';
import { type Outcome, runRequest, type Surroundings } from './run.ts';
import { type Catalogue, catalogueOf, type SiteOutline } from './understand/catalogue.ts';
import { isChinese } from './understand/chinese.ts';
import type { Thread } from './understand/interpret.ts';

const MOST_CHARACTERS = 400;
const MOST_RUNNING = 4;
/** Loading a model and reading its instructions may take a slow gateway minutes. */
const MODEL_WAIT_MS = 5 * MINUTE;
const SHORT_REPLY =
  /^(?!(?:set|what|why|who|how|which|is|are|any|show|list|turn|release|status|alarms?|help)\b)\S+(?: \S+){0,2}$/i;

export const questionSchema = z.strictObject({
  text: z.string().trim().min(1).max(MOST_CHARACTERS),
  conversation: z.string().min(1).max(100).optional().describe('requests that share it may refer to the one before'),
  language: z.enum(LANGUAGES).optional().describe("the request's own if absent"),
});

/** The `data` of a `final_answer`. `understood_by` is `rules` where no model took part. */
export type Conclusion = {
  status: Outcome['status'] | 'needs_confirmation' | 'refused' | 'done' | 'not_done';
  understood_by?: 'model' | 'rules';
  notice?: string;
  change?: Change;
  confirmation?: string;
};

type Command = { writes: { point: PointId; value: Value }[]; for?: number; reason: string; dry_run: boolean };

export type DeskParts = {
  site: SiteView;
  /** The same object until the site file is reloaded. */
  outline(): SiteOutline;
  language(): Language;
  model(): Model | undefined;
  host: Clock;
  newId(): string;
  callTool(tool: string, input: unknown, writer: string, signal: AbortSignal): Promise<unknown>;
  command(command: Command, caller: Caller): Promise<AuditRecord>;
  release(point: PointId, caller: Caller): Promise<AuditRecord>;
  announce(event: RunEvent): void;
};

type Emit = Surroundings['emit'];
type Offer = { change: Change; reason: string; trial?: AuditRecord; outline: SiteOutline; voice: Voice; runId: string };

export class AskDesk {
  readonly #parts: DeskParts;
  readonly #catalogues = new WeakMap<SiteOutline, Catalogue>();
  readonly #conversations: Recent<{ thread: Thread; open?: string }>;
  readonly #offers: Recent<Offer>;
  #running = 0;

  constructor(parts: DeskParts) {
    this.#parts = parts;
    this.#conversations = new Recent(parts.host, 10 * MINUTE);
    this.#offers = new Recent(parts.host, 2 * MINUTE);
  }

  /** It changes nothing. The last event is a `final_answer` or an `error`. */
  ask(
    question: z.output<typeof questionSchema>,
    caller: Caller,
    signal: AbortSignal,
    hear: (event: RunEvent) => void,
  ): Promise<void> {
    if (this.#running >= MOST_RUNNING)
      throw new Failure(`${MOST_RUNNING} requests are already being answered; try again shortly`);
    const runId = this.#parts.newId();
    const emit = this.#emitter(runId, hear);
    this.#running++;
    return this.#answer(question, caller, { signal, emit, runId })
      .catch((error) => emit('error', messageOf(error)))
      .finally(() => this.#running--);
  }

  /** Carries out, once, exactly what `ask` showed to this caller. */
  async confirm(id: string, caller: Caller): Promise<RunEvent[]> {
    const offer = this.#offers.take(keyOf(caller, id));
    if (!offer) throw new NotFound('no change of yours waits under that confirmation; each holds once, for 2 minutes');
    const { change, reason, trial, outline, voice, runId } = offer;
    if (outline !== this.#parts.outline())
      throw new Failure('the site file was reloaded, so nothing was changed; ask again');
    const records: AuditRecord[] = [];
    if (change.action === 'release') {
      for (const point of change.points) records.push(await this.#parts.release(point, caller));
    } else {
      const applied = (record?: AuditRecord): unknown => record?.writes.map((write) => write.applied);
      const again = await this.#parts.command(commandOf(change, reason, true), caller);
      if (again.verdict !== 'rejected' && !isDeepStrictEqual(applied(again), applied(trial))) {
        throw new Failure(
          'the envelope would now write another value than was shown, so nothing was changed; ask again',
        );
      }
      records.push(await this.#parts.command(commandOf(change, reason, false), caller));
    }
    const events: RunEvent[] = [];
    const emit = this.#emitter(runId, (event) => events.push(event));
    const texts = records.map((record) => outcomeLines(record, voice, this.#lookUp()).join('\n'));
    for (const [index, record] of records.entries()) emit('verdict', texts[index] ?? '', record);
    const status = records.every(isDone) ? 'done' : 'not_done';
    emit('final_answer', texts.join('\n'), { status, change } satisfies Conclusion);
    return events;
  }

  async #answer(
    { text, conversation, language }: z.output<typeof questionSchema>,
    caller: Caller,
    { signal, emit, runId }: { signal: AbortSignal; emit: Emit; runId: string },
  ): Promise<void> {
    const { site, callTool } = this.#parts;
    const [outline, model] = [this.#parts.outline(), this.#parts.model()];
    const catalogue = this.#catalogues.get(outline) ?? catalogueOf(outline);
    this.#catalogues.set(outline, catalogue);
    const voice = voiceOf(language ?? (isChinese(text) ? 'zh' : this.#parts.language()), site.facts().timezone);
    const earlier = conversation ? this.#conversations.take(keyOf(caller, conversation)) : undefined;
    const request =
      earlier?.open && SHORT_REPLY.test(text)
        ? `${earlier.open.replace(/[?？.。]$/, '')} ${text}`.slice(0, 2 * MOST_CHARACTERS)
        : text;
    emit('agent_new_run', request);

    const call = (tool: string, input: unknown): Promise<unknown> => callTool(tool, input, caller.writer, signal);
    const surroundings = { site, catalogue, call, model, waitMs: MODEL_WAIT_MS, voice, signal, emit };
    const { status, lines, change, thread, isOpen, isByModel, modelProblem } = await runRequest(
      request,
      earlier?.thread ?? {},
      surroundings,
    );
    // After a name that was not understood, "it" must not mean an older one.
    const kept =
      status === 'answered' ? { thread } : { thread: isOpen ? thread : {}, open: isOpen ? request : undefined };
    if (conversation) this.#conversations.put(keyOf(caller, conversation), kept);

    const notice = noticeOf(model, modelProblem, voice);
    const conclusion: Conclusion = { status, understood_by: isByModel ? 'model' : 'rules', notice };
    if (!change) return emit('final_answer', lines.join('\n'), conclusion);
    const shown = understood(change, voice, this.#lookUp());
    emit('parse', shown.join('\n'), change);
    const reason = `ask: ${request}`.slice(0, 500);
    const trial =
      change.action === 'set' ? await this.#parts.command(commandOf(change, reason, true), caller) : undefined;
    const content = [...lines, ...shown, ...(trial ? trialLines(trial, voice) : [])].join('\n');
    if (trial?.verdict === 'rejected')
      return emit('final_answer', content, { ...conclusion, status: 'refused', change });
    const confirmation = this.#parts.newId();
    this.#offers.put(keyOf(caller, confirmation), { change, reason, trial, outline, voice, runId });
    emit('final_answer', content, { ...conclusion, status: 'needs_confirmation', change, confirmation });
  }

  #emitter(run_id: string, hear: (event: RunEvent) => void): Emit {
    return (type, content, data) => {
      const event = { type, content, agent_name: 'ask', run_id, time: isoTime(this.#parts.site.now().wall) };
      hear({ ...event, data });
      // Only the asker gets `data`, which may hold a confirmation.
      this.#parts.announce(event);
    };
  }

  #lookUp(): Lookup {
    const points = new Map(this.#parts.site.points().map((point) => [point.id, point]));
    return (id) => points.get(id);
  }
}

function keyOf({ writer, user }: Caller, name: string): string {
  return JSON.stringify([writer, user, name]);
}

function commandOf({ writes, hold_ms }: Extract<Change, { action: 'set' }>, reason: string, dry_run: boolean): Command {
  return { writes: writes.map(({ point, value }) => ({ point, value })), for: hold_ms, reason, dry_run };
}

/** A point that the caller did not hold is as released as one that it did. */
function isDone({ cause, outcome, mode }: AuditRecord): boolean {
  return outcome === 'confirmed' || cause === 'release' || (cause !== 'request' && mode === 'shadow');
}

function noticeOf(model: Model | undefined, problem: string | undefined, { say }: Voice): string | undefined {
  if (!model)
    return say(
      'The site file names no model, so only rules read this request.',
      '站点文件未配置模型，本请求仅由规则解析。',
    );
  return (
    problem &&
    say(
      `The model gave no answer (${problem}), so only rules read this request.`,
      `模型未作答（${problem}），本请求仅由规则解析。`,
    )
  );
}
