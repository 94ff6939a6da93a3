import { closest, distance } from 'fastest-levenshtein';
import { listSome } from './text.ts';

/** What follows "unknown …" in a message: the nearest known word, or else some of those that there are. */
export function suggestion(typed: string, known: Iterable<string>): string {
  const words = [...known];
  if (words.length === 0) return 'there are none';
  const word = typed.slice(0, 200).toLowerCase();
  const nearest = closest(word, words);
  const isNear = distance(word, nearest.toLowerCase()) <= Math.max(2, word.length / 3);
  return isNear ? `did you mean "${nearest}"?` : `known: ${listSome(words, 16)}`;
}

/** A fault in a file, at a path of keys. */
export type Problem = { path: readonly PropertyKey[]; message: string };
