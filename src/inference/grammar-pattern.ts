// A GBNF grammar with no recursion is a regular expression, which a JSON schema can carry to a server that takes no GBNF.

const TOKEN = /#.*|"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|\{\d+(?:,\d*)?\}|[\w-]+(?:\s*::=)?|\S/gu;
const ESCAPE = /\\(?:x(\p{AHex}{2})|u(\p{AHex}{4})|U(\p{AHex}{8})|(.))/gu;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const MAX_CHARACTERS = 100_000;

/** Undefined where the grammar has no such form. It uses only what both llama.cpp and `RegExp` understand. */
export function patternOf(grammar: string): string | undefined {
  const rules = new Map<string, string[]>();
  let body: string[] = [];
  for (const [token] of grammar.matchAll(TOKEN)) {
    if (token.endsWith('::=')) {
      body = [];
      rules.set(token.slice(0, -3).trim(), body);
    } else if (!token.startsWith('#')) body.push(token);
  }

  function expand(rule: string, within: string[]): string | undefined {
    const tokens = within.includes(rule) ? undefined : rules.get(rule);
    if (!tokens) return undefined;
    let pattern = '';
    for (const token of tokens) {
      const part = /^[\w-]/.test(token) ? expand(token, [...within, rule]) : terminal(token);
      if (part === undefined || pattern.length > MAX_CHARACTERS) return undefined;
      pattern += part;
    }
    return `(${pattern})`;
  }
  const root = expand('root', []);
  return root && `^${root}$`;
}

function terminal(token: string): string | undefined {
  if (!token.startsWith('"')) return /^[[{()|?*+.]/.test(token) ? token : undefined;
  const text = token.slice(1, -1).replace(ESCAPE, (_, x, u, wide, other: string) => {
    const hex: string | undefined = x ?? u ?? wide;
    return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (CONTROLS[other] ?? other);
  });
  // llama.cpp passes most backslashes of a pattern on to its grammar, which refuses them. A class needs none.
  const inClass = (sign: string): string => ('[]\\'.includes(sign) ? `[\\${sign}]` : `[${sign}]`);
  return `(${text.replace(/[$.*+?(){}|[\]\\^]/g, (sign) => (sign === '^' ? '[\\x5E]' : inClass(sign)))})`;
}
