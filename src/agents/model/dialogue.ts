import { MINUTE } from '../../core/duration.ts';
import { Failure } from '../../core/errors.ts';
import type { Message } from '../../core/model.ts';
import { excerpt } from '../../core/parse.ts';
import { type Exchanges, messagesOf } from '../../core/prompt.ts';
import { inventedIn, numbersIn } from './answer.ts';
import type { TalkerConfig } from './config.ts';
import type { Errand } from './errand.ts';
import { isFixed, render } from './template.ts';

const MAX_TOKENS = 160;
/** A local model's context is 2,048 tokens. */
const ROOM_TOKENS = 1800;
const CUT_CHARACTERS = 80;
const KEPT_ANSWER_CHARACTERS = 500;
const PIECE_CHARACTERS = 60;
/** A turn may queue behind other agents', or wait for the model to load. The run's deadline still holds. */
const WAIT_MS = 5 * MINUTE;

export async function recallExchanges({ context, conversation }: Errand, limit: number): Promise<Exchanges> {
  if (conversation === undefined || limit === 0) return [];
  const memories = await context.recall({ kind: conversation, limit });
  return memories.reverse().map(({ text, data }) => [text, String(data)]);
}

export async function rememberExchange({ context, conversation, request }: Errand, said: string): Promise<void> {
  if (conversation === undefined) return;
  await context
    .remember({ kind: conversation, text: request, data: excerpt(said, KEPT_ANSWER_CHARACTERS) })
    .catch((error) => context.log.warn(`the conversation was not saved: ${error}`));
}

/** What one run and its model say to each other. */
export class Dialogue {
  readonly #errand: Errand;
  readonly #opening: Message[];
  readonly #keep: number;
  readonly #past: Message[];
  readonly #present: Message[];
  readonly #sources: string[];

  constructor(errand: Errand, prompt: TalkerConfig['prompt'], rules: string, examples: Exchanges, past: Exchanges) {
    const own = prompt && render(prompt, errand.context, errand.site);
    this.#errand = errand;
    this.#opening = [{ role: 'system', content: own ? `${own}\n\n${rules}` : rules }, ...messagesOf(examples)];
    // What is kept is written to disk, which a prompt that holds the time or a reading would do in every run.
    this.#keep = isFixed(prompt) ? this.#opening.length : 0;
    this.#past = messagesOf(past);
    this.#present = [{ role: 'user', content: errand.request }];
    this.#sources = [own ?? '', errand.request, ...past.flat()];
  }

  /** Those that an answer may hold. */
  get numbers(): Set<string> {
    return numbersIn(this.#sources);
  }

  /** A result is a source of numbers. An error is none, since it may quote what the model made up. */
  add(said: string, kind: 'result' | 'error', text: string): void {
    this.#present.push({ role: 'assistant', content: said }, { role: 'user', content: `${kind}: ${text}` });
    if (kind === 'result') this.#sources.push(text);
  }

  /** What is wrong with the text of an answer. */
  faultIn(answer: string): string | undefined {
    const invented = inventedIn(answer, this.numbers);
    if (invented !== undefined) return this.#errand.say.invented(invented);
    return answer.trim() === '' || answer.includes('[') ? this.#errand.say.unreadable : undefined;
  }

  /** One step. `grammar` is made after the hook has run, since what that adds may be quoted too. */
  async ask(grammar: () => string): Promise<string> {
    const { context, budget, say, beforeCall } = this.#errand;
    const { model, signal, emit } = context;
    if (budget.left() < 1) {
      const isShared = (context.handOver?.budget?.left() ?? 1) < 1;
      throw new Failure(isShared ? say.outOfBudget : say.outOfSteps(budget.spent()));
    }
    budget.spend();
    const step = budget.spent();
    emit('step_count', say.step(step, step + budget.left()), { step });
    const own = this.#fitted();
    const messages = (await beforeCall?.(own, step, signal)) ?? own;
    const added = messages.filter(({ content }) => !own.some((message) => message.content === content));
    const known = numbersIn(own.map(({ content }) => content));
    this.#sources.push(...[...numbersIn(added.map(({ content }) => content))].filter((one) => !known.has(one)));
    const keep = this.#opening.every(({ content }, at) => messages[at]?.content === content) ? this.#keep : 0;

    let unsent = '';
    const flush = (): void => {
      if (unsent) emit('model_output_thinking', unsent, { step });
      unsent = '';
    };
    // An event for each token would flood a broker.
    const onText = (piece: string): void => {
      if (unsent.length >= PIECE_CHARACTERS && /^[\s\p{Script=Han}]/u.test(piece)) flush();
      unsent += piece;
    };
    const turn = { messages, grammar: grammar(), maxTokens: MAX_TOKENS, keep: keep < messages.length ? keep : 0 };
    const answer = await model?.answer(turn, { signal, onText, waitMs: WAIT_MS });
    signal.throwIfAborted();
    flush();
    if (!answer?.answered) throw new Failure(say.silent(answer?.why ?? 'the site no longer has it'));
    return answer.text.trim();
  }

  /** Room is made by dropping the oldest exchanges, and then by cutting the oldest results. */
  #fitted(): Message[] {
    const [past, present] = [[...this.#past], [...this.#present]];
    const isOver = (): boolean => tokensIn([...this.#opening, ...past, ...present]) > ROOM_TOKENS;
    while (past.length > 0 && isOver()) past.splice(0, 2);
    for (const [at, { role, content }] of present.entries()) {
      if (at > 0 && at < present.length - 1 && isOver())
        present[at] = { role, content: excerpt(content, CUT_CHARACTERS) };
    }
    return [...this.#opening, ...past, ...present];
  }
}

/** On the high side for SmolLM2, which spends a token on each digit and about two on a Chinese character. */
function tokensIn(messages: Message[]): number {
  const count = (text: string): number =>
    (text.match(/[a-z]{1,6}|[!-/:-@[-`{-~]{1,2}|\S/gi)?.length ?? 0) + (text.match(/\P{ASCII}/gu)?.length ?? 0);
  return messages.reduce((sum, { content }) => sum + count(content) + 6, 0);
}
