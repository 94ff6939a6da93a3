import { BadRow } from './reading.ts';

/** Leaves room within a name's 64 characters for a number that makes it unique. */
const MAX_LENGTH = 58;

/** `ReturnAirCO2` is `return_air_co2`, and `kWh del` is `kwh_del`. */
export function pointName(text: string): string {
  const words = text.replace(/(?<=\p{Ll}{2})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/gu, ' ');
  const parts = words
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('+', ' plus ')
    .replace(/\p{M}/gu, '')
    .match(/[\p{L}\p{N}]+/gu);
  if (!parts) throw new BadRow(`the name "${text}" has no letter or digit`);
  return [...parts.join('_')].slice(0, MAX_LENGTH).join('').replace(/_$/, '');
}

/** Numbers the repeats, and never with a name that another row has in its own right. */
export function uniqueNames(names: string[]): string[] {
  const taken = new Set(names);
  const counts = new Map<string, number>();
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name}_${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name}_${count}`;
  });
}
