/** A fall is a rollover only where it would mean a rise of less than this share of the modulus. */
const MAX_WRAPPED_RISE = 0.05;

/** This is a stored format. The total is `raw + offset`. */
export type CounterState = {
  /** The point's `source` when this was counted. */
  source: string;
  raw: number;
  offset: number;
  /** The accepted reading before `raw`. */
  before?: number;
  /** A fall that awaits the next reading. */
  fallenTo?: number;
  /** What a reset fell from, until the counter has moved on from it. */
  resetFrom?: number;
};

/** With no `total`, the reading is suspect. */
export type Count = { state: CounterState; total?: number; event?: 'rollover' | 'reset' };

/** Turns a device's counter into a total that books nothing for a rollover, a reset or a passing zero. */
export function count(state: CounterState, raw: number, modulus = Number.POSITIVE_INFINITY): Count {
  const { source, raw: last, offset, before = 0, fallenTo, resetFrom } = state;
  const accept = (shift: number, event?: Count['event'], more?: Partial<CounterState>): Count => ({
    state: { source, raw, offset: offset + shift, before: last, ...more },
    total: offset + shift === 0 ? raw : Number((raw + offset + shift).toPrecision(15)),
    event,
  });

  if (raw === last) return { ...accept(0), state: fallenTo === undefined ? state : { ...state, fallenTo: undefined } };
  // A device may show zero for many polls while it boots, and then its old count again.
  if (resetFrom !== undefined && raw > last) return raw >= resetFrom ? accept(last - resetFrom) : accept(0, 'reset');
  if (raw > last) return accept(0);
  // Back where it was one reading earlier, it shows that the last one was a spike.
  const wasSpike = before > 0 && raw >= before;
  const wraps = !wasSpike && raw + modulus - last < modulus * MAX_WRAPPED_RISE;
  if (wraps && (raw !== 0 || fallenTo !== undefined)) return accept(modulus, 'rollover', { before: undefined });
  if (fallenTo === undefined || raw < fallenTo) return { state: { ...state, fallenTo: raw } };
  if (wasSpike && fallenTo >= before) return accept(0, undefined, { before });
  // Counting goes on from the first reading after the fall, which invents nothing where a meter was swapped.
  if (raw === fallenTo) return accept(last - fallenTo, undefined, { before: undefined, resetFrom: last });
  return accept(last - fallenTo, 'reset', { before: fallenTo });
}
