import { stat } from 'node:fs/promises';
import { freemem } from 'node:os';
import { resolve } from 'node:path';
import type { ChatHistoryItem, LlamaGrammarEvaluationState, Token } from 'node-llama-cpp';
import { messageOf } from '../core/errors.ts';
import type { Message, Turn } from '../core/model.ts';
import { generate } from './generate.ts';
import { checkModelFile } from './model-file.ts';
import type { Order, Reply, Report } from './protocol.ts';
import { savedPrompts } from './saved-prompts.ts';
import { followParent, giveWay } from './subordinate.ts';

const CONTEXT_TOKENS = 2048;

type TakeTurn = (turn: Turn, signal: AbortSignal) => Promise<Reply>;

async function load(file: string, threads: number, promptFolder?: string): Promise<TakeTurn> {
  await checkModelFile(file, freemem());
  // Imported late, because it is slow to load and signals must be ignored from the start.
  const library = await import('node-llama-cpp');
  let firstComplaint: string | undefined;
  const llama = await library.getLlama({
    gpu: false,
    build: 'never',
    maxThreads: threads,
    logLevel: library.LlamaLogLevel.error,
    logger(_level, message) {
      firstComplaint ??= message;
      console.error(message);
    },
  });
  const model = await llama.loadModel({ modelPath: file }).catch((error: unknown) => {
    const detail = (firstComplaint ?? messageOf(error)).trim();
    throw new Error(`${file} could not be loaded: it may be damaged, or too large for the memory (${detail})`);
  });
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  if (!template) throw new Error(`${file} has no chat template; use an instruction-tuned model`);
  const chat = new library.JinjaTemplateChatWrapper({ template, tokenizer: model.tokenizer });
  const contextSize = Math.min(CONTEXT_TOKENS, model.trainContextSize);
  const sequence = (await model.createContext({ contextSize, threads })).getSequence();

  const { size, mtimeMs } = await stat(file);
  const maker = `${resolve(file)} ${size} ${mtimeMs} ${llama.llamaCppRelease.release}`;
  const saved = promptFolder ? savedPrompts(sequence, promptFolder, maker) : undefined;

  /** The wrapper keeps the messages apart from the template, and reads special tokens only in the template. */
  function tokensOf(messages: Message[]): Token[] {
    const chatHistory: ChatHistoryItem[] = [...messages.map(historyItem), { type: 'model', response: [] }];
    return chat.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
  }

  /** A template cannot be cut between messages, so this is what two prompts share that differ right after them. */
  function keptTokens(messages: Message[], prompt: Token[]): Token[] {
    if (messages.length === 0) return [];
    const others = ['a', 'b'].map((content) => tokensOf([...messages, { role: 'user', content }]));
    return prompt.slice(
      0,
      prompt.findIndex((token, index) => others.some((other) => other[index] !== token)),
    );
  }

  return async ({ messages, grammar, maxTokens, sampling, keep = 0, wantsOpenings = false }, signal) => {
    let kept: Token[];
    let prompt: Token[];
    let state: LlamaGrammarEvaluationState;
    try {
      prompt = tokensOf(messages);
      kept = keptTokens(messages.slice(0, keep), prompt);
      state = new library.LlamaGrammarEvaluationState({ model, grammar: await llama.createGrammar({ grammar }) });
    } catch (error) {
      return { kind: 'refused', why: `the turn is invalid: ${messageOf(error)}` };
    }
    // Left to itself, the library would make room by dropping the start of the prompt.
    if (prompt.length + maxTokens > contextSize) {
      const size = `${prompt.length} tokens and ${maxTokens} for the answer`;
      return { kind: 'refused', why: `the prompt is too long: ${size}, in a context of ${contextSize}` };
    }
    const task = { prompt, kept, grammar: state, maxTokens, sampling, wantsOpenings, signal, report };
    return generate(sequence, task, saved);
  };
}

function historyItem({ role, content }: Message): ChatHistoryItem {
  return role === 'assistant' ? { type: 'model', response: [content] } : { type: role, text: content };
}

function report(message: Report): void {
  process.send?.(message);
}

function fail(error: unknown): void {
  report({ kind: 'failed', why: messageOf(error) });
}

followParent();
giveWay();
const [file = '', threads, promptFolder] = process.argv.slice(2);
load(file, Number(threads), promptFolder).then((takeTurn) => {
  let running: AbortController | undefined;
  process.on('message', (order: Order) => {
    if (order.kind === 'stop') return running?.abort();
    running = new AbortController();
    takeTurn(order.turn, running.signal).then(report, fail);
  });
  report({ kind: 'loaded' });
}, fail);
