// The keys of a JSON Schema, as a Markdown table.
import type { JsonSchema } from '../../src/config/json-schema.ts';

/** Where each set of keys was first listed, so that a page lists it once. */
export type Listed = Map<string, string>;

/** Bounds this large only keep the arithmetic safe, and would hide those that matter. */
const NO_REAL_BOUND = 1e6;

export function markdownTable(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(escaped).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

/** `<` would open an HTML tag, but not in code. */
function escaped(cell: string): string {
  return cell.replace(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found)).replaceAll('|', '\\|');
}

/** Without `listed`, it leaves out the keys below the first level. */
export function keyTable(table: JsonSchema, listed?: Listed, heading = ''): string {
  return markdownTable(['Key', 'Takes', 'Default', 'Meaning'], rowsOf(table, '', listed, heading));
}

/** The table of keys that a value is, or that each of its entries is, and what a path adds to get there. */
export function tableIn(schema: JsonSchema): { table: JsonSchema; step: string } | undefined {
  if (schema.properties || schema.oneOf) return { table: schema, step: '' };
  const [entry, step] = schema.type === 'array' ? [schema.items, '[]'] : [schema.additionalProperties, '.NAME'];
  return isSchema(entry) && (entry.properties || entry.oneOf) ? { table: entry, step } : undefined;
}

function isSchema(value: unknown): value is JsonSchema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function rowsOf(table: JsonSchema, prefix: string, listed: Listed | undefined, heading: string): string[][] {
  return Object.entries((table.properties ?? {}) as Record<string, JsonSchema>).flatMap(([key, schema]) => {
    const path = prefix + key;
    if (!schema.description) throw new Error(`${heading}: the key ${path} needs a .describe() text`);
    const fallback = table.required?.includes(key) ? 'required' : defaultOf(schema);
    const row = (takes: string): string[] => [`\`${path}\``, takes, fallback, `${schema.description}`];
    const inner = tableIn(schema);
    if (!inner || !listed) return [row(valuesOf(schema))];

    const keys = JSON.stringify(inner.table.properties);
    const earlier = listed.get(keys);
    if (earlier) return [row(`${valuesOf(schema)}, as ${earlier}`)];
    listed.set(keys, `\`${path}\` of [${heading}](#${heading})`);
    return [row(valuesOf(schema)), ...rowsOf(inner.table, `${path}${inner.step}.`, listed, heading)];
  });
}

function defaultOf({ default: value }: JsonSchema): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return value === undefined || text === '{}' || text === '[]' ? '' : `\`${text}\``;
}

function valuesOf(schema: JsonSchema): string {
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (schema.anyOf) return [...new Set(schema.anyOf.map(valuesOf))].join(' or ');
  if (schema.$comment) return schema.$comment;
  return [schema.type ?? 'any']
    .flat()
    .map((type) => kindOf(type, schema))
    .join(' or ');
}

function kindOf(type: string, schema: JsonSchema): string {
  if (type === 'number' || type === 'integer') return type + boundsOf(schema);
  if (type === 'string') return schema.format === 'date' ? 'date' : 'text';
  if (type === 'object') return schema.properties ? 'keys' : 'map';
  if (type !== 'array') return type;
  const { items, maxItems = NO_REAL_BOUND } = schema;
  if (Array.isArray(items)) return `[${items.filter(isSchema).map(valuesOf).join(', ')}]`;
  return `list${maxItems < NO_REAL_BOUND ? ` (up to ${maxItems})` : ''}${isSchema(items) ? ` of ${valuesOf(items)}` : ''}`;
}

function boundsOf({ minimum, maximum, exclusiveMinimum }: JsonSchema): string {
  const [from, to, above] = [minimum, maximum, exclusiveMinimum].map((bound) =>
    typeof bound === 'number' && Math.abs(bound) <= NO_REAL_BOUND ? bound : undefined,
  );
  if (from !== undefined) return to === undefined ? ` from ${from}` : `, ${from} to ${to}`;
  return (above === undefined ? '' : ` above ${above}`) + (to === undefined ? '' : `, up to ${to}`);
}
