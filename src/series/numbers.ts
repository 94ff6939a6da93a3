import { parseNumber } from '../core/point.ts';

const MISSING = /^(|nan|n\/?a|#n\/a|null|none|-+|\?)$/i;
/** A number whose only mark may be a decimal or a thousands separator, such as 1,234. */
const EITHER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = { '.': /^[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?$/, ',': /^[+-]?[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?$/ };

export type Mark = keyof typeof GROUPED;

export const isMissing = (cell: string): boolean => MISSING.test(cell);

/** Undefined for what is no number under this decimal mark. */
export function readNumber(cell: string, mark: Mark): number | undefined {
  const plain = GROUPED[mark].test(cell) ? cell.replace(mark === '.' ? /[, '’]/g : /[. '’]/g, '') : cell;
  const value = mark === ',' && plain.includes('.') ? undefined : parseNumber(plain.replace(mark, '.'));
  return Number.isFinite(value) ? value : undefined;
}

export const isNumber = (cell: string): boolean => (readNumber(cell, '.') ?? readNumber(cell, ',')) !== undefined;

/**
 * The decimal mark that most of a column shows. Undefined where its commas could be either. Semicolons part the cells
 * where the comma is taken for decimals, so there a comma in every number decides it.
 */
export function decimalMark(cells: readonly string[], separator: string): Mark | undefined {
  const votes = (mark: Mark, other: Mark): number =>
    cells.filter((cell) => readNumber(cell, mark) !== undefined && readNumber(cell, other) === undefined).length;
  const lead = votes('.', ',') - votes(',', '.');
  if (lead !== 0) return lead > 0 ? '.' : ',';
  if (!cells.some((cell) => EITHER.test(cell) && cell.includes(','))) return '.';
  return separator === ';' && cells.every((cell) => cell.includes(',') || !readNumber(cell, ',')) ? ',' : undefined;
}
