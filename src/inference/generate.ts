import type { LlamaContextSequence, LlamaGrammarEvaluationState, Token } from 'node-llama-cpp';
import type { Opening, Turn } from '../core/model.ts';
import { type Progress, type Reply, STOPPED } from './protocol.ts';
import type { SavedPrompts } from './saved-prompts.ts';

/** llama.cpp cannot be stopped inside a batch. This many tokens take a 1.7B model under a second on one core. */
const BATCH_TOKENS = 24;
const MAX_OPENINGS = 40;

/** `kept` is the start of `prompt`, and is shorter. */
export type Task = {
  prompt: Token[];
  kept: Token[];
  grammar: LlamaGrammarEvaluationState;
  maxTokens: number;
  sampling?: Turn['sampling'];
  wantsOpenings: boolean;
  signal: AbortSignal;
  report(progress: Progress): void;
};

export async function generate(sequence: LlamaContextSequence, task: Task, saved?: SavedPrompts): Promise<Reply> {
  const { prompt, kept, signal, report } = task;
  const lacksKept = (): boolean => sequence.compareContextTokens(kept).firstDifferentIndex < kept.length;
  if (lacksKept()) await saved?.restore(kept);
  // The last token is always evaluated, since that yields the first of the answer. Only a true prefix is kept: tokens
  // shifted into place would still reflect the text that used to come before them.
  await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
  const evaluatedTokens = prompt.length - sequence.nextTokenIndex;
  const nextBatch = (tokens: Token[]): Token[] => tokens.slice(sequence.nextTokenIndex).slice(0, BATCH_TOKENS);

  while (sequence.nextTokenIndex < kept.length && !signal.aborted) {
    await sequence.evaluateWithoutGeneratingNewTokens(nextBatch(kept));
    report({ kind: 'reading', share: sequence.nextTokenIndex / kept.length });
    if (sequence.nextTokenIndex === kept.length) await saved?.save();
  }
  while (prompt.length - sequence.nextTokenIndex > BATCH_TOKENS && !signal.aborted) {
    await sequence.evaluateWithoutGeneratingNewTokens(nextBatch(prompt));
  }
  const answer = signal.aborted ? undefined : await sample(sequence, nextBatch(prompt), task);
  if (!answer || signal.aborted) return { kind: 'refused', why: STOPPED };
  return { kind: 'answered', ...answer, promptTokens: prompt.length, evaluatedTokens };
}

async function sample(
  sequence: LlamaContextSequence,
  last: Token[],
  { grammar, maxTokens, sampling, wantsOpenings, signal, report }: Task,
): Promise<{ text: string; confidence: number; openings?: Opening[] }> {
  const { model } = sequence;
  const tokens: Token[] = [];
  let confidence = 1;
  let openings: Opening[] | undefined;
  let sent = '';
  const send = (text: string): void => {
    if (text.length > sent.length) report({ kind: 'text', piece: text.slice(sent.length) });
    sent = text;
  };
  const metadata = { confidence: true, probabilities: wantsOpenings } as const;
  const options = { temperature: 0, ...sampling, grammarEvaluationState: grammar, yieldEogToken: true };
  for await (const step of sequence.evaluateWithMetadata(last, metadata, options)) {
    confidence = Math.min(confidence, step.confidence);
    if (wantsOpenings && 'probabilities' in step) {
      openings ??= [...(step.probabilities as Map<Token, number>)]
        .slice(0, MAX_OPENINGS)
        .filter(([, probability]) => probability > 0)
        .map(([token, probability]) => ({ text: model.detokenize([token]), probability }));
    }
    if (model.isEogToken(step.token)) break;
    tokens.push(step.token);
    // A character may span tokens, and is held back until it is whole.
    send(model.detokenize(tokens).replace(/\uFFFD+$/, ''));
    if (tokens.length >= maxTokens || signal.aborted) break;
  }
  send(model.detokenize(tokens));
  return { text: sent, confidence, openings };
}
