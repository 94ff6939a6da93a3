import { excerpt } from '../../core/parse.ts';
import { printable } from '../../core/text.ts';
import { CaseFault, type Piece, splitStatements } from './statements.ts';

export type Row = { line: number; cells: number[] };

/** A case file's fields, after its conversions. Those that are not numbers are left as text in `others`. */
export type CaseTables = { baseMva?: number; tables: Map<string, Row[]>; others: Map<string, Piece[]> };

/** The least number of columns. */
const WIDTHS = new Map(Object.entries({ bus: 13, gen: 10, branch: 11, gencost: 4 }));
const [PD, QD, BASE_KV, BR_R, BR_X] = [2, 3, 9, 2, 3];
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

type Scope = { table(name: string): Row[]; value(name: string): number; variables: Map<string, number> };

/** The code that MATPOWER's distribution cases end with, as it reads with no spaces or commas. Nothing else is run. */
const CONVERSIONS: [RegExp, (scope: Scope, captured: string) => void][] = [
  [/^(\[\w+\]=idx_(bus|brch|gen|cost)|define_constants|end|endfunction|return)$/, () => {}],
  [
    /^Vbase=mpc\.bus\((\d+)BASE_KV\)\*(1e3|1000)$/,
    ({ table, variables }, row) => variables.set('Vbase', (table('bus')[Number(row) - 1]?.cells[BASE_KV] ?? 0) * 1e3),
  ],
  [/^Sbase=mpc\.baseMVA\*(1e6|1000000)$/, ({ value, variables }) => variables.set('Sbase', value('mpc.baseMVA') * 1e6)],
  [
    /^mpc\.branch\(:\[BR_RBR_X\]\)=mpc\.branch\(:\[BR_RBR_X\]\)\/\(Vbase\^2\/Sbase\)$/,
    ({ table, value }) => divide(table('branch'), [BR_R, BR_X], value('Vbase') ** 2 / value('Sbase')),
  ],
  [/^mpc\.bus\(:\[PDQD\]\)=mpc\.bus\(:\[PDQD\]\)\/(1e3|1000)$/, ({ table }) => divide(table('bus'), [PD, QD], 1e3)],
  [/^pf=(0?\.\d+|1)$/, ({ variables }, factor) => variables.set('pf', Number(factor))],
  [
    /^mpc\.bus\(:QD\)=mpc\.bus\(:PD\)\*sin\(acos\(pf\)\)$/,
    ({ table, value }) => {
      for (const { cells } of table('bus')) cells[QD] = cells[PD]! * Math.sin(Math.acos(value('pf')));
    },
  ],
  [/^mpc\.bus\(:PD\)=mpc\.bus\(:PD\)\*pf$/, ({ table, value }) => divide(table('bus'), [PD], 1 / value('pf'))],
];

export function readTables(source: string): CaseTables {
  const found: CaseTables = { tables: new Map(), others: new Map() };
  const variables = new Map<string, number>();
  if (!/^\s*mpc\.bus\s*=|;\s*mpc\.bus\s*=/m.test(source.replace(/\s{2,}/g, '\n'))) {
    throw new CaseFault(undefined, 'it has no "mpc.bus = [", so it is not a MATPOWER case of format version 2');
  }
  for (const [index, { line, text, rows }] of splitStatements(source).entries()) {
    if (index === 0 && /^function\b/.test(text)) continue;
    const [, field, value = ''] = /^mpc\.([\w.]+)\s*=\s*(.*)$/.exec(text) ?? [];
    if (field === 'version') {
      if (!/^['"]?2['"]?$/.test(value)) throw new CaseFault(line, `only format version 2 is read, not ${shown(value)}`);
    } else if (field === 'baseMVA') {
      found.baseMva = parseCell(value, line);
      variables.set('mpc.baseMVA', found.baseMva);
    } else if (field && rows && WIDTHS.has(field)) found.tables.set(field, parseRows(field, rows));
    else if (field && !WIDTHS.has(field) && (rows || NUMBER.test(value) || /^('[^']*'|"[^"]*")$/.test(value)))
      found.others.set(field, rows ?? []);
    else convert({ line, text }, found, variables);
  }
  return found;
}

function convert({ line, text }: Piece, { tables }: CaseTables, variables: Map<string, number>): void {
  function missing(name: string): never {
    throw new CaseFault(line, `${name} is used here, and has no value above zero yet`);
  }
  const scope: Scope = {
    table: (name) => tables.get(name) ?? missing(`mpc.${name}`),
    value: (name) => variables.get(name) || missing(name),
    variables,
  };
  const compact = text.replace(/[\s,]/g, '');
  for (const [pattern, apply] of CONVERSIONS) {
    const match = pattern.exec(compact);
    if (!match) continue;
    apply(scope, match[1] ?? '');
    return;
  }
  throw new CaseFault(
    line,
    `cannot run ${shown(text)}: only MATPOWER's own conversions of kW and ohms are understood. Write the result out with savecase`,
  );
}

function divide(rows: Row[], columns: number[], divisor: number): void {
  for (const { cells } of rows) for (const column of columns) cells[column]! /= divisor;
}

function parseRows(field: string, pieces: Piece[]): Row[] {
  const rows = pieces.map(({ line, text }) => {
    const words = text.split(/[\s,]+/).filter((word) => word !== '');
    if (/\d,\d/.test(text) && /\d\s+[\d-]/.test(text)) {
      throw new CaseFault(line, 'this row has both commas and spaces between digits; write decimals with a point');
    }
    return { line, cells: words.map((word) => parseCell(word, line)) };
  });
  const [least = 0, first = 0] = [WIDTHS.get(field), rows[0]?.cells.length];
  for (const { line, cells } of rows) {
    const has = `this row of mpc.${field} has ${cells.length} columns`;
    if (cells.length < least) throw new CaseFault(line, `${has}, and needs ${least}`);
    // A cost's row says how long it is. In any other, a value left out or doubled would shift those after it.
    if (cells.length !== first && field !== 'gencost') throw new CaseFault(line, `${has}, and the first has ${first}`);
  }
  return rows;
}

/** A number, `Inf`, or a quotient such as `50/3` or `12/sqrt(3)`. */
function parseCell(text: string, line: number): number {
  if (NUMBER.test(text)) return Number(text);
  if (/^[+-]?inf$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const [, above = '', root, below = root ?? ''] = /^([^/]+)\/(?:sqrt\((.+)\)|(.+))$/.exec(text) ?? [];
  const quotient = Number(above) / Number(below) ** (root ? 0.5 : 1);
  if (NUMBER.test(above) && NUMBER.test(below) && Number.isFinite(quotient)) return quotient;
  throw new CaseFault(line, `expected a number, not ${shown(text)}`);
}

function shown(text: string): string {
  return `"${printable(excerpt(text.replace(/\s+/g, ' '), 100))}"`;
}
