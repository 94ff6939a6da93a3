/** The powers of ten that a double holds exactly, so that dividing an integer by one gives the nearest double. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Past these, the digits of a double's arithmetic are noise. */
const RELIABLE_DIGITS = 15;

/** The shortest decimal that a float32 stands for: 21.3, not 21.299999237060547. */
export function shortestDecimal(float32: number): number {
  const leading = leadingPlace(float32);
  for (let digits = 6; digits <= 9; digits++) {
    const decimal = roundToDigits(float32, digits, leading);
    if (Math.fround(decimal) === float32) return decimal;
  }
  return float32;
}

/** `raw × scale + offset` as it comes out on paper: 21.7, not 21.700000000000003. */
export function scaled(raw: number, scale: number, offset: number): number {
  if (scale === 1 && offset === 0) return raw;
  const product = raw * scale;
  // The noise is that of the larger term, even where the two nearly cancel.
  const leading = leadingPlace(Math.max(Math.abs(product), Math.abs(offset)));
  return roundToDigits(product + offset, RELIABLE_DIGITS, leading);
}

export function timesPowerOfTen(raw: number, exponent: number): number {
  const power = POWERS_OF_TEN[Math.abs(exponent)] ?? Number.NaN;
  const product = exponent < 0 ? raw / power : raw * power;
  return Number.isInteger(raw) ? product : withoutNoise(product);
}

export function roundToPlaces(value: number, places: number): number {
  const power = POWERS_OF_TEN[places];
  return power === undefined ? value : Math.round(value * power) / power;
}

/** A product of decimals as it comes out on paper. */
export function withoutNoise(value: number): number {
  return roundToDigits(value, RELIABLE_DIGITS, leadingPlace(value));
}

function leadingPlace(value: number): number {
  return value === 0 ? 0 : Math.floor(Math.log10(Math.abs(value)));
}

function roundToDigits(value: number, digits: number, leading: number): number {
  const power = POWERS_OF_TEN[digits - 1 - leading];
  // Going through text is far slower, so only very large and very small numbers do.
  return power === undefined ? Number(value.toPrecision(digits)) : Math.round(value * power) / power;
}
