// A tool's JSON Schema, as a grammar for the model and as a line for its prompt. The tool checks its input again.

import { z } from 'zod';
import { literal, oneOf } from '../../core/prompt.ts';

const MOST_DEPTH = 5;
const MOST_CHARACTERS = 20_000;
const ANY_OBJECT = '("{" (string ":" scalar ("," string ":" scalar)*)? "}")';

export type Schema = {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  description?: string;
};

const maybe = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);

/** A server's schema may be anything. What is not understood here leaves the model free. */
export const schemaSchema: z.ZodType<Schema> = z.lazy(() =>
  z
    .object({
      type: maybe(z.union([z.string(), z.array(z.string()).min(1)])),
      properties: maybe(z.record(z.string(), schemaSchema)),
      required: maybe(z.array(z.string())),
      items: maybe(schemaSchema),
      enum: maybe(z.array(z.unknown()).min(1)),
      const: z.unknown().optional(),
      anyOf: maybe(z.array(schemaSchema).min(1)),
      oneOf: maybe(z.array(schemaSchema).min(1)),
      description: maybe(z.string()),
    })
    .partial()
    .catch({}),
);

/** None is recursive, so that a server that takes only a pattern can be given one. */
export const JSON_RULES = [
  String.raw`string ::= "\"" ([^"\\\x00-\x1F] | "\\" ["\\nt])* "\""`,
  'integer ::= "-"? ("0" | [1-9] [0-9]{0,14})',
  'number ::= integer ("." [0-9]{1,9})?',
  'boolean ::= "true" | "false"',
  'scalar ::= string | number | boolean | "null"',
];

export function oneValueOf(values: unknown[]): string {
  return oneOf(values.map((value) => literal(JSON.stringify(value))));
}

/** `named` has the rules for strings that are known by their key, such as `point`. */
export function ruleOf(schema: Schema, named: ReadonlyMap<string, string>, key = '', depth = 0): string {
  const rule = fullRuleOf(schema, named, key, depth);
  return rule.length > MOST_CHARACTERS ? ANY_OBJECT : rule;
}

function fullRuleOf(schema: Schema, named: ReadonlyMap<string, string>, key: string, depth: number): string {
  const inner = (part: Schema, name = key): string => ruleOf(part, named, name, depth + 1);
  const { type, properties, required = [], items = {} } = schema;
  const values = 'const' in schema ? [schema.const] : schema.enum;
  const variants = schema.anyOf ?? schema.oneOf ?? (Array.isArray(type) && type.map((one) => ({ type: one })));
  if (values?.length) return oneValueOf(values);
  if (depth > MOST_DEPTH) return 'scalar';
  if (variants) return oneOf(variants.map((variant) => inner(variant)));
  if (type === 'string') return named.get(key) ?? type;
  if (type === 'number' || type === 'integer' || type === 'boolean') return type;
  if (type === 'array') return `("[" (${inner(items)} ("," ${inner(items)})*)? "]")`;
  if (type !== 'object') return 'scalar';
  if (!properties) return ANY_OBJECT;

  const pairs = (isRequired: boolean): string[] =>
    Object.entries(properties)
      .filter(([name]) => required.includes(name) === isRequired)
      .map(([name, part]) => `${literal(`${JSON.stringify(name)}:`)} ${inner(part, name)}`);
  const [needed, optional] = [pairs(true), pairs(false)];
  const tail = (rest: string[]): string => rest.map((pair) => `("," ${pair})?`).join(' ');
  if (needed.length > 0) return `("{" ${needed.join(' "," ')} ${tail(optional)} "}")`;
  const openings = optional.map((pair, index) => `${pair} ${tail(optional.slice(index + 1))}`);
  return openings.length > 0 ? `("{" ${oneOf(openings)}? "}")` : '"{}"';
}

/** Such as `{"point":string,"since"?:string (how far back)}`. */
export function signatureOf(schema: Schema, hasNotes: boolean, depth = 0): string {
  const { type, properties, required = [], items = {}, description } = schema;
  const inner = (part: Schema): string => signatureOf(part, hasNotes, depth + 1);
  const note = description && hasNotes && depth === 1 ? ` (${description})` : '';
  const values = 'const' in schema ? [schema.const] : schema.enum;
  const variants = schema.anyOf ?? schema.oneOf;
  if (values) return values.map((value) => JSON.stringify(value)).join('|') + note;
  if (depth > MOST_DEPTH) return 'any';
  if (variants) return variants.map(inner).join('|') + note;
  if (type === 'array') return `[${inner(items)}]${note}`;
  if (!properties) return [type ?? 'any'].flat().join('|') + note;
  const pairs = Object.entries(properties).map(
    ([name, part]) => `"${name}"${required.includes(name) ? '' : '?'}:${inner(part)}`,
  );
  return `{${pairs.join(',')}}`;
}
