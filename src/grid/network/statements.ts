/** What is wrong at one line of a case file. */
export class CaseFault extends Error {
  readonly line: number | undefined;

  constructor(line: number | undefined, message: string) {
    super(message);
    this.line = line;
  }
}

/** A stretch of code with no comment in it, and the line on which it starts. */
export type Piece = { line: number; text: string };

/** `text` has an empty pair of brackets where the statement assigns a table, and `rows` then has what was in them. */
export type Statement = Piece & { rows?: Piece[] };

const MAX_STATEMENTS = 1000;
const TOKEN = /'[^']*'|"[^"]*"|\.\.\.|[%#;[\]{}]/g;

/** Splits MATLAB source into statements, and each table into rows. */
export function splitStatements(source: string): Statement[] {
  const statements: Statement[] = [];
  let table: Required<Statement> | undefined;
  let piece: Piece = { line: 0, text: '' };
  let commentDepth = 0;

  function add(text: string, line: number): void {
    if (piece.text !== '') piece.text += text;
    else piece = { line, text: text.trimStart() };
  }
  function end(): void {
    if (piece.text !== '') (table?.rows ?? statements).push({ line: piece.line, text: piece.text.trimEnd() });
    if (statements.length > MAX_STATEMENTS) throw new CaseFault(piece.line, `it has over ${MAX_STATEMENTS} statements`);
    piece = { line: 0, text: '' };
  }

  for (const [index, text] of source.split(/\r\n?|\n/).entries()) {
    const line = index + 1;
    if (/^\s*[%#]\{\s*$/.test(text)) commentDepth++;
    if (commentDepth > 0) {
      if (/^\s*[%#]\}\s*$/.test(text)) commentDepth--;
      continue;
    }
    let from = 0;
    let stop = '';
    for (const { 0: token, index: at } of text.matchAll(TOKEN)) {
      add(text.slice(from, at), line);
      from = at + token.length;
      if (token === '%' || token === '#' || token === '...') {
        stop = token;
        break;
      }
      if (token === ';') end();
      else if (!table && (token === '[' || token === '{') && isAssignment(piece.text)) {
        table = { line: piece.line, text: `${piece.text}[]`, rows: [] };
        piece = { line, text: '' };
      } else if (table && (token === ']' || token === '}')) {
        end();
        statements.push(table);
        table = undefined;
      } else if (table && (token === '[' || token === '{')) throw unclosed(table);
      else add(token, line);
    }
    add(stop === '' ? text.slice(from) : ' ', line);
    if (stop !== '...') end();
  }
  end();
  if (table) throw unclosed(table);
  return statements;
}

function isAssignment(text: string): boolean {
  return text.length < 200 && /^[\w.]+\s*=\s*$/.test(text);
}

function unclosed({ line, text }: Statement): CaseFault {
  return new CaseFault(line, `${text.split(/\s*=/)[0]} has no closing bracket; is the file cut short?`);
}
