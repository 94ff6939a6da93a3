import type { z } from 'zod';
import { InvalidInput } from '../core/errors.ts';
import { parseBoolean, parseNumber } from '../core/point.ts';
import { type Problem, suggestion } from '../core/suggest.ts';
import { type Issue, inPlainWords, knownKeys } from '../core/wording.ts';

export function formatPath(path: readonly PropertyKey[]): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${String(key)}`))
    .join('');
}

/** Faults in a document. Whoever knows its file adds the lines. */
export class Problems extends InvalidInput {
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    super(
      problems.map(({ path, message }) => (path.length > 0 ? `${formatPath(path)}: ${message}` : message)).join('\n'),
    );
    this.problems = problems;
  }
}

/** Keys that differ only in letter case or separator are the same key. */
export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[ -]/g, '_');
}

type Table = Record<PropertyKey, unknown>;

/** One pass for each level of nesting is enough. */
const MAX_PASSES = 10;

/**
 * Parses as people type: `Live` for `live`, `yes` for `true`, `"21"` for 21, `Max-Step` for `max_step`, and an empty
 * section for none. It adds what is still wrong to `problems`, with `at` before each path.
 */
export function validate<T>(
  schema: z.ZodType<T>,
  input: unknown,
  at: Problem['path'],
  problems: Problem[],
): T | undefined {
  return mendAndParse(schema, input, at, problems)?.data;
}

/** As `validate`. `mended` is the input as it would have been typed cleanly. */
export function mendAndParse<T>(
  schema: z.ZodType<T>,
  input: unknown,
  at: Problem['path'],
  problems: Problem[],
): { data: T; mended: unknown } | undefined {
  const root: Table = { value: structuredClone(input) };
  for (let pass = 1; ; pass++) {
    const known = new Map<unknown, string[]>();
    const explain = (issue: Issue): string | undefined => {
      if (issue.code === 'unrecognized_keys') known.set(issue.input, knownKeys(issue));
      return inPlainWords(issue);
    };
    const result = schema.safeParse(root.value, { error: explain });
    if (result.success) return { data: result.data, mended: root.value };
    // zod calls `explain` only once its error is asked for.
    const { issues } = result.error;
    const mended = pass < MAX_PASSES ? issues.filter((issue) => mend(root, issue, known)) : [];
    if (mended.length > 0) continue;
    // A misspelt key is also a missing one, and its spelling is the news.
    for (const issue of issues.toSorted(
      (a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'),
    )) {
      const path = [...at, ...issue.path];
      const keys = issue.code === 'unrecognized_keys' ? issue.keys : [];
      const words = known.get(valueAt(root, issue.path)) ?? [];
      for (const key of keys)
        problems.push({ path: [...path, key], message: `unknown key; ${suggestion(key, words)}` });
      if (issue.code === 'invalid_key') problems.push({ path, message: issue.issues[0]?.message ?? issue.message });
      else if (keys.length === 0) problems.push({ path, message: issue.message });
    }
    return undefined;
  }
}

export function validateOrThrow<T>(schema: z.ZodType<T>, input: unknown): T {
  const problems: Problem[] = [];
  const value = validate(schema, input, [], problems);
  if (problems.length > 0) throw new Problems(problems);
  return value as T;
}

function valueAt(root: Table, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>((value, key) => (value as Table | undefined)?.[key], root.value);
}

function mend(root: Table, issue: z.core.$ZodIssue, known: Map<unknown, string[]>): boolean {
  const value = valueAt(root, issue.path);
  if (issue.code === 'unrecognized_keys') {
    const table = value as Table;
    const renamed = issue.keys.filter((key) => known.get(table)?.includes(plainKey(key)) && !(plainKey(key) in table));
    for (const key of renamed) {
      table[plainKey(key)] = table[key];
      delete table[key];
    }
    return renamed.length > 0;
  }
  const meant = whatWasMeant(issue, value);
  if (meant === undefined) return false;
  const parent = issue.path.length === 0 ? root : (valueAt(root, issue.path.slice(0, -1)) as Table);
  parent[issue.path.at(-1) ?? 'value'] = meant;
  return true;
}

function whatWasMeant(issue: z.core.$ZodIssue, value: unknown): unknown {
  const word = typeof value === 'string' ? value.trim().toLowerCase() : undefined;
  if (issue.code === 'invalid_value') return issue.values.find((option) => String(option).toLowerCase() === word);
  if (issue.code !== 'invalid_type') return undefined;
  switch (issue.expected) {
    case 'boolean':
      return word === undefined ? undefined : parseBoolean(word);
    case 'number':
      return word === undefined ? undefined : parseNumber(word);
    case 'string':
      return typeof value === 'number' ? String(value) : undefined;
    case 'array':
      return typeof value === 'string' || typeof value === 'number' ? [value] : undefined;
    case 'object':
    case 'record':
      return value === null ? {} : undefined;
    default:
      return undefined;
  }
}
