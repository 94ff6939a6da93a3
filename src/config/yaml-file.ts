import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parse,
  parseDocument,
  visit,
} from 'yaml';
import type { z } from 'zod';
import { InvalidInput, messageOf } from '../core/errors.ts';
import type { Problem } from '../core/suggest.ts';
import { readUsersFile } from '../host/read-file.ts';
import { formatPath, Problems, plainKey, validateOrThrow } from './validate.ts';

const MAX_MB = 16;
const MAX_ALIASES = 10_000;
const MAX_PROBLEMS_SHOWN = 20;
/** The library's check of unique keys compares every pair, which takes minutes on a large table. */
const OPTIONS = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;

/** No-break and wide spaces, which come with text pasted from a web page or typed in Chinese. To YAML they are letters. */
const ODD_SPACE = /[^\P{Zs} ]/u;
const ODD_SPACE_AS_SYNTAX = /(?<=^|[\s:,-])[^\P{Zs} ]|[^\P{Zs} ](?=$|[\s#])/u;

export type YamlFile = {
  content: unknown;
  /** `file:line: path: message` */
  locate(problem: Problem): string;
  /** Runs a reading of the content, and gives any `Problems` that it throws their file and line. */
  interpret<T>(read: (content: unknown) => T): T;
};

/** `isEnough` may accept what could be read of a file with a slip in its syntax. */
export function openYaml(file: string, isEnough?: (partial: unknown) => boolean): YamlFile {
  const lineCounter = new LineCounter();
  // YAML counts a lone CR as a line end, and the parser does not.
  const text = readText(file).replace(/\r(?!\n)/g, '\n');
  const document = parseDocument(text, { ...OPTIONS, lineCounter });
  const where = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  let content: unknown;
  let unreadable: string | undefined;
  try {
    content = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (cause) {
    unreadable = messageOf(cause);
  }
  // One slip of syntax sets off many errors, and only the first is worth reading.
  const [error] = document.errors;
  const slip =
    oddSpaceIn(document, text) ??
    (error ? { offset: error.pos[0], message: error.message } : repeatedKey(document.contents));
  if (slip && !isEnough?.(content)) throw new InvalidInput(`${where(slip.offset)}: not valid YAML: ${slip.message}`);
  if (unreadable) throw new InvalidInput(`${file}: not valid YAML: ${unreadable}`);
  const locate = ({ path, message }: Problem): string =>
    `${where(offsetOf(document, path))}: ${path.length > 0 ? `${formatPath(path)}: ` : ''}${message}`;

  function interpret<T>(read: (content: unknown) => T): T {
    try {
      return read(content);
    } catch (cause) {
      if (!(cause instanceof Problems)) throw cause;
      const lines = cause.problems.slice(0, MAX_PROBLEMS_SHOWN).map(locate);
      const rest = cause.problems.length - lines.length;
      throw new InvalidInput([...lines, ...(rest > 0 ? [`${file}: and ${rest} more`] : [])].join('\n'));
    }
  }
  return { content, locate, interpret };
}

/**
 * Quick on a large file, since it skips the indented lines under each top-level key that is not wanted. Undefined where
 * the rest makes no sense without them.
 */
export function skimYaml(file: string, wanted: RegExp): unknown {
  let isKept = true;
  const lines = readText(file)
    .split('\n')
    .filter((line) => {
      if (/^(\s|#|$)/.test(line)) return isKept;
      const key = /^([\w-]+):\s*(#.*)?\s*$/.exec(line)?.[1];
      isKept = key === undefined || wanted.test(key);
      return isKept;
    });
  try {
    return parse(lines.join('\n'), OPTIONS);
  } catch {
    return undefined;
  }
}

export function readYaml<T>(file: string, schema: z.ZodType<T>): T {
  return openYaml(file).interpret((content) => validateOrThrow(schema, content));
}

/** One that stands for a plain space: at the edge of an unquoted word, or on the line of a syntax error. */
function oddSpaceIn(document: Document, text: string): { offset: number; message: string } | undefined {
  if (!ODD_SPACE.test(text)) return undefined;
  const suspects = document.errors.slice(0, 1).map(({ pos: [at] }) => {
    const start = text.lastIndexOf('\n', at) + 1;
    return { start, index: /.*/.exec(text.slice(start))?.[0].search(ODD_SPACE) ?? -1 };
  });
  visit(document, {
    Scalar(_, { type, range }) {
      if (type === 'PLAIN' && range)
        suspects.push({ start: range[0], index: text.slice(range[0], range[1]).search(ODD_SPACE_AS_SYNTAX) });
    },
  });
  const [offset] = suspects.flatMap(({ start, index }) => (index < 0 ? [] : start + index)).sort((a, b) => a - b);
  if (offset === undefined) return undefined;
  const code = text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, '0');
  return { offset, message: `it has a no-break or wide space (U+${code}); replace each with a plain space` };
}

function readText(file: string): string {
  const bytes = readUsersFile(file, MAX_MB);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InvalidInput(`${file}: not UTF-8 text; save it as UTF-8`);
  }
}

function repeatedKey(node: unknown): { offset: number; message: string } | undefined {
  const keys = new Set<unknown>();
  for (const item of isCollection(node) ? node.items : []) {
    const { key, value } = isPair(item) ? item : { key: undefined, value: item };
    if (isScalar(key) && keys.has(key.value))
      return { offset: key.range?.[0] ?? 0, message: 'Map keys must be unique' };
    if (isScalar(key)) keys.add(key.value);
    const below = repeatedKey(value);
    if (below) return below;
  }
  return undefined;
}

/** Where the deepest part of the path that exists begins. */
function offsetOf(document: Document, path: Problem['path']): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const names = isMap(node) ? node.items.map((pair) => String(isScalar(pair.key) ? pair.key.value : '')) : [];
    const index = names.includes(String(key)) ? names.indexOf(String(key)) : names.map(plainKey).indexOf(String(key));
    const pair = isMap(node) ? node.items[index] : undefined;
    const start = pair ? pair.key : isSeq(node) ? node.items[Number(key)] : undefined;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}
