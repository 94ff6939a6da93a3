import { InvalidInput } from '../core/errors.ts';
import { standardUnit } from '../core/units.ts';
import type { Entry } from './entries.ts';
import { readNumber } from './numbers.ts';
import { BadRow, type Reading } from './reading.ts';

export type Measure = { scale?: number; offset?: number; unit?: string };

const SPELLED_OUT: [RegExp, string][] = [
  [/^(volts?|v ?[ad]c)$/i, 'V'],
  [/^amp(ere)?s?$/i, 'A'],
  [/^watts?$/i, 'W'],
  [/^kilowatts?$/i, 'kW'],
  [/^watt[ -]?hours?$/i, 'Wh'],
  [/^kilowatt[ -]?hours?$/i, 'kWh'],
  [/^hertz$/i, 'Hz'],
  [/^(per ?cent|pct)$/i, '%'],
  [/^ppm$/i, 'ppm'],
  [/^(℃|(°|deg\.) ?c)$/i, 'degC'],
  [/^(℉|(°|deg\.) ?f)$/i, 'degF'],
];
const NO_UNIT = /^(enum(eration)?|unitless|no ?units?|dimensionless|1)$/i;

/** What a number is multiplied by, has added to it, and is then measured in. */
export function readMeasure(entry: Entry, isNumber: boolean, reading: Reading): Measure {
  const { at, cells } = entry;
  const { step, unit } = isNumber && cells.unit ? readUnit(cells.unit.text, at, reading) : { step: 1 };
  const scale = readScale(entry, unit, reading) ?? 1;
  if ([step !== 1, scale !== 1, cells.transform].filter(Boolean).length > 1)
    throw new BadRow('more than one of its unit, its scale and its transform gives a scale; keep one');
  const offset = cells.offset ? readNumber(cells.offset.text, at, reading) : 0;
  if (offset === undefined) throw new BadRow(`the offset "${cells.offset?.text}" is not a number`);
  if (offset !== 0) reading.notes.add(`"${cells.offset?.heading}" is added to the value, after any scale`);
  return { scale: step * scale === 1 ? undefined : step * scale, offset: offset || undefined, unit };
}

/** A unit such as `0.1 V` is the worth of one count. */
function readUnit(text: string, at: string, reading: Reading): { step: number; unit?: string } {
  if (NO_UNIT.test(text)) return { step: 1 };
  const [, number, rest = text] = /^([\d.,]+) ?([\p{L}%°℃℉].*)$/u.exec(text) ?? [];
  const step = number === undefined ? 1 : readNumber(number, at, reading);
  if (!step || /^[x×*/]? ?[\d.,]+(?![\d/])|[x×*/ (] ?[\d.,]*\d|^[x×] |tenth|hundredth/i.test(rest))
    throw new BadRow(`the unit "${text}" seems to hold a scale; write it as in "0.1 V", or move it to a Scale column`);
  return { step, unit: spelling(rest) };
}

function spelling(text: string): string {
  const bare = text.replace(/^\[(.+)\]$|^(.+)\.$/, '$1$2');
  return SPELLED_OUT.find(([pattern]) => pattern.test(bare))?.[1] ?? standardUnit(bare);
}

function readScale({ at, cells }: Entry, unit: string | undefined, reading: Reading): number | undefined {
  const cell = cells.scale ?? cells.multiplier ?? cells.divisor;
  if (!cell) return undefined;
  const { heading, text } = cell;
  const [, sign = '', power, digits = '', rest] =
    /^([x×*÷]|1? ?\/)? ?(?:10\^\(?([+-]?\d+)\)?|([+-]?[\d.,][\d.,'’ ]*(?:e[+-]?\d+)?)) ?(.*)$/i.exec(text) ?? [];
  const value = power ? Number(`1e${power}`) : readNumber(digits.trim(), at, reading);
  if (value === undefined || !Number.isFinite(value) || (rest && !/^[x×]$/i.test(rest) && spelling(rest) !== unit))
    throw new BadRow(`the scale "${text}" is not a number such as 0.1, x0.1, /10 or 10^-1`);
  // In a column of exponents 1 means ten, so leaving out this row would not do.
  if (cells.scale && !sign && Number.isInteger(value) && value <= 0) {
    const fix = `write powers of ten as 10^${value}, a change of sign as x-1, and no scale as 1`;
    throw new InvalidInput(`${at}: "${heading}" is ${text}, which may be an exponent; ${fix}`);
  }
  if (value === 0) throw new BadRow(`"${heading}" cannot be 0`);

  const inverse = Number((1 / value).toPrecision(15));
  if (/[/÷]/.test(sign) || cells.divisor) return inverse;
  if (cells.multiplier || power || Math.abs(value) === 1 || (rest && spelling(rest) === unit)) return value;
  if (Math.abs(value) < 1) return !sign && reading.given('scale') === 'divide' ? inverse : value;
  // Makers write 10, and even x10, both for a register in tens and for one in tenths.
  const question =
    `"${heading}" is ${text}, which does not say which way it goes; give --scale multiply if a register of 1 ` +
    `means ${value}, or --scale divide if it means ${inverse}`;
  return reading.ask('scale', at, question) === 'divide' ? inverse : value;
}
