// Small models invent readings, so an answer may hold only numbers that the model was shown.
import { literal, oneOf } from '../../core/prompt.ts';

export const ANSWER = 'answer: ';
const NUMBER = /\d+(?:\.\d+)?/g;

/** Each also as it is when rounded. */
export function numbersIn(texts: string[]): Set<string> {
  const found = texts.flatMap((text) => text.match(NUMBER) ?? []);
  const forms = (typed: string): string[] =>
    [0, 1, 2].flatMap((places) => [Number(typed).toFixed(places), String(Number(Number(typed).toFixed(places)))]);
  return new Set(found.flatMap((typed) => [typed, ...forms(typed)]));
}

export function answerRule(numbers: Set<string>): string {
  // Square brackets hold what code adds to an answer.
  const letter = String.raw`[^0-9\n{}\[\]]`;
  const opening = literal(ANSWER);
  if (numbers.size === 0) return `${opening} ${letter}+`;
  const number = oneOf([...numbers].map(literal));
  return `${opening} (${letter}+ | ${letter}* ${number} (${letter}+ ${number})* ${letter}*)`;
}

/** The grammar lets two numbers be joined by a point, and a server may not heed it at all. */
export function inventedIn(answer: string, numbers: Set<string>): string | undefined {
  return answer.match(NUMBER)?.find((number) => !numbers.has(number));
}
