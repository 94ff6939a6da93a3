import { BadRow, type Reading } from './reading.ts';

const WITH_POINT = /^[+-]?(?:[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d*)?|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)$/i;

function withPoint(text: string): number | undefined {
  return WITH_POINT.test(text) ? Number(text.replace(/[, '’]/g, '')) : undefined;
}

function withComma(text: string): number | undefined {
  return withPoint(text.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.')));
}

/** A decimal with either mark, and with or without thousands. `fits` rules out a reading that makes no sense there. */
export function readNumber(
  text: string,
  at: string,
  reading: Reading,
  fits: (value: number) => boolean = Number.isFinite,
): number | undefined {
  const [point, comma] = [withPoint(text), withComma(text)].map((value) =>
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
