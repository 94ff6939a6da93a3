import type { z } from 'zod';
import { suggestion } from './suggest.ts';

export type Issue = z.core.$ZodRawIssue;

const NOUNS: Record<string, string> = {
  object: 'keys and values',
  record: 'keys and values',
  array: 'a list, such as [a, b]',
  tuple: 'a list, such as [a, b]',
  boolean: 'true or false',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
};
const FORMATS: Record<string, string> = {
  datetime: 'expected a time with its zone, such as "2027-01-04T10:00:00Z"',
  date: 'expected a date such as "2027-01-04"',
  url: 'expected a URL',
};

/** An error map for zod. A schema's own message goes before it. */
export function inPlainWords(issue: Issue): string | undefined {
  const { input } = issue;
  if (input === undefined) return 'this is required';
  const found = shown(input);
  switch (issue.code) {
    case 'invalid_type':
      return `expected ${NOUNS[issue.expected] ?? issue.expected}${found ? `, not ${found}` : ''}`;
    case 'invalid_format':
      return issue.format === 'regex' ? `expected text of the form ${issue.pattern}` : FORMATS[issue.format];
    case 'invalid_value':
      return unknownValue(input, issue.values);
    case 'unrecognized_keys':
      return `unknown key ${shown(issue.keys[0])}; ${suggestion(issue.keys[0] ?? '', knownKeys(issue))}`;
    case 'invalid_key':
      return issue.issues[0]?.message;
    case 'too_small':
      return outOfBounds(issue, issue.minimum, issue.inclusive ? 'at least' : 'over');
    case 'too_big':
      return outOfBounds(issue, issue.maximum, issue.inclusive ? 'at most' : 'under');
    case 'invalid_union':
      return issue.discriminator === undefined
        ? unionFault(issue.errors.flatMap(([first]) => first ?? []))
        : unknownValue(Object(input)[issue.discriminator], issue.options as unknown[]);
    default:
      return undefined;
  }
}

/** Of the object that has keys too many. */
export function knownKeys({ inst }: Issue): string[] {
  return Object.keys((inst as Partial<z.ZodObject> | undefined)?.shape ?? {});
}

function unknownValue(input: unknown, values: readonly unknown[]): string {
  if (input === undefined) return 'this is required';
  const typed = typeof input === 'object' ? '' : String(input);
  return `unknown value ${shown(input) ?? 'here'}; ${suggestion(typed, values.map(String))}`;
}

function outOfBounds({ origin, input }: Issue, bound: number | bigint, side: string): string {
  if (origin !== 'string' && origin !== 'array') return `expected ${side} ${bound}, not ${input}`;
  if (side === 'at least' && bound === 1) return 'it must not be empty';
  return `expected ${side} ${bound} ${origin === 'string' ? 'characters' : 'items'}`;
}

/** From the fault that each choice of a union found. One that took the value's type knows best what is wrong with it. */
function unionFault(faults: z.core.$ZodIssue[]): string {
  const closest = faults.findLast(({ code, path }) => path.length > 0 || !/^invalid_(type|value)$/.test(code));
  const choices = faults.flatMap((fault) => {
    if (fault.code === 'invalid_value') return fault.values.map(shown);
    return fault.code === 'invalid_type' ? (NOUNS[fault.expected] ?? fault.expected) : [];
  });
  return closest?.message ?? `expected ${choices.join(' or ')}`;
}

/** Undefined for a list or a table. */
function shown(value: unknown): string | undefined {
  if (typeof value === 'object') return value === null ? 'nothing' : undefined;
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : String(value);
}
