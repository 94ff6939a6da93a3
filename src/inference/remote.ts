// A model behind an OpenAI-compatible URL. llama-server takes GBNF. Ollama ignores it without a word, and takes a schema.
import { formatDuration } from '../core/duration.ts';
import { causeOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { Answer, Turn, TurnOptions } from '../core/model.ts';
import { excerpt, jsonIn } from '../core/parse.ts';
import { chat, Refusal, type Server, send } from './chat-request.ts';
import type { OpenModel } from './client.ts';
import { patternOf } from './grammar-pattern.ts';
import { STOPPED } from './protocol.ts';

const MAX_AT_ONCE = 16;
/** No model says this of its own accord. */
const PROBE = 'q7z';
const TOKENS_FOR_QUOTES = 4;

type Settings = Server & { model: string; timeoutMs: number };

export function openRemote(settings: Settings, log: Log): OpenModel & { ping(): Promise<void> } {
  const { url, model, timeoutMs } = settings;
  const closed = new AbortController();
  let takesGrammar: boolean | undefined;
  let fault: string | undefined;
  let underWay = 0;

  function note(why: string | undefined): void {
    if (closed.signal.aborted) return;
    if (why !== fault) log[why ? 'warn' : 'info'](`model ${model}: ${why ?? `${url} is back`}`);
    fault = why;
    // Another program may be listening by the time that it is back.
    if (why) takesGrammar = undefined;
  }

  async function probe(signal: AbortSignal): Promise<boolean> {
    const messages = [{ role: 'user', content: 'Hi' }];
    try {
      const request = { model, messages, max_tokens: 6, grammar: `root ::= "${PROBE}"` };
      return (await chat(settings, request, signal)).text === PROBE;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  async function complete(turn: Turn, signal: AbortSignal, onText: TurnOptions['onText']): Promise<string> {
    takesGrammar ??= await probe(signal);
    const { messages, grammar, schema, maxTokens, sampling } = turn;
    const request = { model, messages, max_tokens: maxTokens, temperature: 0, ...inApiWords(sampling) };
    const pattern = schema ? undefined : patternOf(grammar);
    let reply: Awaited<ReturnType<typeof chat>>;
    if (takesGrammar) reply = await chat(settings, { ...request, grammar }, signal, onText);
    else if (schema) reply = await chat(settings, { ...request, ...formatOf(schema) }, signal, onText);
    else if (!pattern) throw new Refusal('it takes no GBNF, and this grammar cannot be put as a JSON schema');
    else {
      // The answer comes as a JSON string, so the examples must too.
      const quoted = messages.map((it) => (it.role === 'assistant' ? { ...it, content: `"${it.content}"` } : it));
      const asString = { messages: quoted, max_tokens: maxTokens + TOKENS_FOR_QUOTES };
      reply = await chat(settings, { ...request, ...asString, ...formatOf({ type: 'string', pattern }) }, signal);
      reply.text = unquoted(reply.text.trim());
      onText?.(reply.text);
    }
    if (pattern && reply.isWhole && !new RegExp(pattern, 'u').test(reply.text))
      throw new Error(`it keeps to neither a grammar nor a schema, and answered "${excerpt(reply.text, 60)}"`);
    return reply.text;
  }

  async function answer(turn: Turn, { signal, onText, waitMs = timeoutMs }: TurnOptions = {}): Promise<Answer> {
    if (underWay >= MAX_AT_ONCE) return { answered: false, why: `${MAX_AT_ONCE} turns are already waiting for ${url}` };
    // A caller's longer wait is for a queue or a load, which only a local model has.
    const limitMs = Math.min(waitMs, timeoutMs);
    const [startedAt, late] = [performance.now(), AbortSignal.timeout(Math.ceil(limitMs))];
    const stopped = AbortSignal.any([closed.signal, signal ?? closed.signal]);
    underWay++;
    try {
      const text = await complete(turn, AbortSignal.any([stopped, late]), onText);
      note(undefined);
      return { answered: true, text, latencyMs: Math.round(performance.now() - startedAt) };
    } catch (error) {
      if (stopped.aborted) return { answered: false, why: STOPPED };
      const why = late.aborted ? `no answer from ${url} within ${formatDuration(limitMs)}` : describe(error);
      if (!(error instanceof Refusal)) note(why);
      return { answered: false, why };
    } finally {
      underWay--;
    }
  }

  const describe = (error: unknown): string => `${url}: ${causeOf(error)}`;

  /** A list of models does not show that a turn would work, so it clears only a fault that a ping has found. */
  let missed: string | undefined;
  async function ping(): Promise<void> {
    try {
      const signal = AbortSignal.any([closed.signal, AbortSignal.timeout(timeoutMs)]);
      await (await send(settings, '/models', signal)).body?.cancel();
      if (fault === missed) note(undefined);
    } catch (error) {
      missed = describe(error);
      note(missed);
    }
  }

  return { answer, ping, warm: () => void ping(), problem: () => fault, close: async () => closed.abort() };
}

function inApiWords(sampling: Turn['sampling']): object | undefined {
  return sampling && { temperature: sampling.temperature, top_p: sampling.topP };
}

function formatOf(schema: object): object {
  return { response_format: { type: 'json_schema', json_schema: { name: 'answer', schema } } };
}

/** llama.cpp escapes nothing inside a pattern, and an answer that was cut short lacks its last quote. */
function unquoted(text: string): string {
  const parsed = jsonIn(text);
  return typeof parsed === 'string' ? parsed : text.replace(/^"|"$/g, '');
}
