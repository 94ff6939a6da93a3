import type { z } from 'zod';
import { InvalidInput } from './errors.ts';
import { listSome } from './text.ts';
import { inPlainWords } from './wording.ts';

/** Parses what a program sent, exactly as it is. `what` opens the message. */
export function parseExactly<T>(schema: z.ZodType<T>, input: unknown, what = ''): T {
  const result = tryParse(schema, input);
  if ('data' in result) return result.data;
  throw new InvalidInput(what + result.fault);
}

/** As `parseExactly`, for a caller that has its own way to refuse. */
export function tryParse<T>(schema: z.ZodType<T>, input: unknown): { data: T } | { fault: string } {
  const result = schema.safeParse(input, { error: inPlainWords });
  if (result.success) return { data: result.data };
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  return { fault: listSome(faults) };
}

/** JSON, cut short for a log or an event. */
export function excerpt(value: unknown, most: number): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? 'null');
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}

/** Undefined where the text is not JSON. */
export function jsonIn(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
