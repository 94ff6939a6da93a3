// 80 % intervals, from the errors that the same method made on the days before.
import { meanOf, movingMean, quantilesOf } from './statistics.ts';

/** Days of a different `kind` may err differently. An error is expected to grow with its cell's `exposure`. */
export type Replay = { forecast: Float64Array; actual: Float64Array; kind?: Uint8Array; exposure?: Float64Array };

/** What to add to each cell of a forecast. */
export type Band = { below: Float64Array; above: Float64Array };

const KEEPS = 0.5 ** (1 / 10);
const OTHER_KIND = 0.15;
/** Errors come in spells. This much of a spell is left after a day, and it moves the width by this power. */
const SPELL = { keeps: 0.6, power: 0.5 };
const MIN_DAYS = 4;

/**
 * The band of the last replay. Each earlier error is divided by the size that was expected of it at the time, and the
 * band takes the quantiles of these. Undefined with too few of them.
 */
export function bandOf(replays: Replay[], delay: number): Band | undefined {
  const cells = replays[0]!.forecast.length;
  const sizes = [0, 1].map(() => ({ sum: new Float64Array(cells), count: new Float64Array(cells) }));
  const expectations: { usual: Float64Array; expected: Float64Array }[] = [];
  const scores: Float64Array[] = [];
  let spell = 1;
  for (const [day, { kind, exposure }] of replays.entries()) {
    const known = replays[day - delay];
    if (known) {
      const errors = known.actual.map((value, cell) => value - known.forecast[cell]!);
      const { usual, expected } = expectations[day - delay]!;
      const surprise = meanOf(errors.map(Math.abs)) / meanOf(usual);
      if (surprise >= 0) spell += (1 - SPELL.keeps) * (Math.min(surprise, 4) - spell);
      if (!Number.isNaN(surprise)) scores.push(errors.map((error, cell) => error / (expected[cell] || Number.NaN)));
      // Over an hour on each side, but less at first, where errors grow quickly.
      const magnitudes = movingMean(
        errors.map((error, cell) => Math.abs(error) / (known.exposure?.[cell] ?? 1)),
        (cell) => Math.floor(Math.min(cell / 3, cells / 24)),
      );
      for (const [own, { sum, count }] of sizes.entries())
        for (let cell = 0; cell < cells; cell++) {
          if (!Number.isFinite(magnitudes[cell])) continue;
          const weight = (known.kind?.[cell] ?? 0) === own ? 1 : OTHER_KIND;
          sum[cell] = KEEPS * sum[cell]! + weight * magnitudes[cell]!;
          count[cell] = KEEPS * count[cell]! + weight;
        }
    }
    const usual = new Float64Array(cells).map((_, cell) => {
      const { sum, count } = sizes[kind?.[cell] ?? 0]!;
      return (sum[cell]! / count[cell]!) * (exposure?.[cell] ?? 1);
    });
    const factor = spell ** SPELL.power;
    expectations.push({ usual, expected: usual.map((size) => size * factor) });
  }
  if (scores.length < MIN_DAYS) return undefined;

  const pooled = new Float64Array(scores.length * cells);
  for (const [day, own] of scores.entries()) pooled.set(own, day * cells);
  const [low = 0, high = 0] = quantilesOf(pooled, 0.1, 0.9);
  const { expected } = expectations.at(-1)!;
  const typical = meanOf(expected);
  const times = (score: number): Float64Array => expected.map((size) => (score || 0) * (size >= 0 ? size : typical));
  return { below: times(Math.min(low, 0)), above: times(Math.max(high, 0)) };
}

/** For a history too short to replay: how far it has itself moved in as long as each cell lies ahead, or in a day. */
export function roughBand(past: Float64Array, perDay: number, firstLead: number): Band {
  const moveIn = (lag: number): number =>
    quantilesOf(
      past.map((value, cell) => Math.abs(value - (past[cell - lag] ?? Number.NaN))),
      0.8,
    )[0]!;
  const moves: number[] = [];
  for (let lag = 1; lag < 2 * perDay; lag *= 2) moves.push(Math.max(moves.at(-1) ?? 0, moveIn(lag) || 0));
  const daily = moveIn(perDay) || Infinity;
  const above = new Float64Array(perDay).map((_, cell) => {
    const move = moves[Math.ceil(Math.log2(firstLead + cell + 1))] ?? moves.at(-1)!;
    return Math.min(daily, move);
  });
  return { below: above.map((move) => -move), above };
}
