import type { Bid } from './share.ts';

/** A site or an agent, as one run finds it. */
export type Party = Bid & {
  id: string;
  /** What it adds to the fleet's demand when nothing is asked of it. Its bid is taken from this. */
  normalKw: number;
  /** Of `normalKw`, what a meter shows now. */
  measuredKw: number;
  /** What is amiss with it, in words that follow its name. */
  trouble?: string;
  /** Why it could not be asked for this much. */
  objection?(kw: number): string | undefined;
  /** Keeps it to its normal demand, and says whether it could. */
  hold?(reason: string): boolean;
  /** Asks it to shed this much, or with 0 to stop. It gives why that went wrong. */
  ask?(kw: number, reason: string): Promise<string | undefined> | undefined;
};
