/** From the maker: its contacts last `ratedInterruptions` of `ratedBreakingKa`, and wear as the current to `exponent`. */
export type Breaker = {
  ratedBreakingKa: number;
  ratedInterruptions: number;
  exponent: number;
};

/** The share of the contacts' life that these interruptions have used. */
export function contactWear(breaker: Breaker, interruptionsKa: readonly number[]): number {
  const { ratedBreakingKa, ratedInterruptions, exponent } = breaker;
  return interruptionsKa.reduce((used, ka) => used + (ka / ratedBreakingKa) ** exponent, 0) / ratedInterruptions;
}
