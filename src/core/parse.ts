import type { z } from 'zod';
import { InvalidInput } from './errors.ts';
import { listSome } from './text.ts';

/** Parses what a program sent, exactly as it is. `what` opens the message. */
export function parseExactly<T>(schema: z.ZodType<T>, input: unknown, what = ''): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new InvalidInput(what + describeIssues(result.error));
}

export function describeIssues({ issues }: z.ZodError): string {
  return listSome(issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)));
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
