import { freemem } from 'node:os';
import type { ChatHistoryItem, LlamaContextSequence, LlamaGrammarEvaluationState, Token } from 'node-llama-cpp';
import { messageOf } from '../core/errors.ts';
import type { Message, Turn } from '../core/model.ts';
import { checkModelFile } from './model-file.ts';
import type { Reply, Report } from './protocol.ts';
import { followParent, giveWay } from './subordinate.ts';

const CONTEXT_TOKENS = 2048;

async function load(file: string, threads: number): Promise<(turn: Turn) => Promise<Reply>> {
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

  return async ({ messages, grammar, maxTokens }) => {
    let prompt: Token[];
    let state: LlamaGrammarEvaluationState;
    try {
      // The wrapper keeps the messages apart from the template, and reads special tokens only in the template.
      const chatHistory: ChatHistoryItem[] = [...messages.map(historyItem), { type: 'model', response: [] }];
      prompt = chat.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
      state = new library.LlamaGrammarEvaluationState({ model, grammar: await llama.createGrammar({ grammar }) });
    } catch (error) {
      return { kind: 'refused', why: `the turn is invalid: ${messageOf(error)}` };
    }
    // Left to itself, the library would make room by dropping the start of the prompt.
    if (prompt.length + maxTokens > contextSize) {
      const size = `${prompt.length} tokens and ${maxTokens} for the answer`;
      return { kind: 'refused', why: `the prompt is too long: ${size}, in a context of ${contextSize}` };
    }
    return generate(sequence, prompt, state, maxTokens);
  };
}

function historyItem({ role, content }: Message): ChatHistoryItem {
  return role === 'assistant' ? { type: 'model', response: [content] } : { type: role, text: content };
}

async function generate(
  sequence: LlamaContextSequence,
  prompt: Token[],
  grammarEvaluationState: LlamaGrammarEvaluationState,
  maxTokens: number,
): Promise<Reply> {
  // The last token is always evaluated, since that yields the first of the answer. Only a true prefix is kept: tokens
  // shifted into place would still reflect the text that used to come before them.
  await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
  const fresh = prompt.slice(sequence.nextTokenIndex);
  const answer: Token[] = [];
  for await (const token of sequence.evaluate(fresh, { temperature: 0, grammarEvaluationState })) {
    answer.push(token);
    if (answer.length >= maxTokens) break;
  }
  const text = sequence.model.detokenize(answer);
  return { kind: 'answered', text, promptTokens: prompt.length, evaluatedTokens: fresh.length };
}

function report(message: Report): void {
  process.send?.(message);
}

function fail(error: unknown): void {
  report({ kind: 'failed', why: messageOf(error) });
}

followParent();
giveWay();
const [file = '', threads] = process.argv.slice(2);
load(file, Number(threads)).then((takeTurn) => {
  process.on('message', (turn: Turn) => takeTurn(turn).then(report, fail));
  report({ kind: 'loaded' });
}, fail);
