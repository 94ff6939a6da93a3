import { readNumber as withMark } from '../series/numbers.ts';
import { BadRow, type Reading } from './reading.ts';

/** A decimal with either mark, and with or without thousands. `fits` rules out a reading that makes no sense there. */
export function readNumber(
  text: string,
  at: string,
  reading: Reading,
  fits: (value: number) => boolean = Number.isFinite,
): number | undefined {
  const [point, comma] = [withMark(text, '.'), withMark(text, ',')].map((value) =>
    value !== undefined && fits(value) ? value : undefined,
  );
  if (point === undefined || comma === undefined || point === comma) return point ?? comma;
  const question = `"${text}" is ${point} with a decimal point and ${comma} with a decimal comma; give --decimal point or --decimal comma`;
  return reading.ask('decimal', at, question) === 'comma' ? comma : point;
}

export function readWhole(what: string, text: string, at: string, reading: Reading): number {
  const value = readNumber(text, at, reading, (whole) => Number.isSafeInteger(whole) && whole >= 0);
  if (value === undefined) throw new BadRow(`the ${what} "${text}" is not a whole number`);
  return value;
}
