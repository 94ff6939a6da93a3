// The pieces of a turn: its messages, and its GBNF grammar.
import type { Message } from './model.ts';

/** Pairs of what the user and the model said. */
export type Exchanges = [asked: string, said: string][];

export function messagesOf(exchanges: Exchanges): Message[] {
  return exchanges.flatMap(([asked, said]): Message[] => [
    { role: 'user', content: asked },
    { role: 'assistant', content: said },
  ]);
}

export function literal(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

export function oneOf(choices: readonly string[]): string {
  return `(${choices.join(' | ')})`;
}
