export type Message = { role: 'system' | 'user' | 'assistant'; content: string };

/** One turn of a model. The start that it shares with the turn before is not evaluated again. */
export type Turn = {
  messages: Message[];
  /** GBNF. Every turn is constrained, because small models invent what they are free to. */
  grammar: string;
  /** The same constraint as a JSON Schema, where the answer is JSON, for a server that takes no GBNF. */
  schema?: object;
  maxTokens: number;
  /** The alias sets it. Without it, decoding is greedy. */
  sampling?: { temperature: number; topP: number };
  /**
   * How many leading messages never change, such as instructions and examples. Their evaluation is saved, so that it
   * outlives other callers' turns and a restart. It goes on past the caller's deadline, for the next turn's sake.
   */
  keep?: number;
  /** Asks for the answer's `openings`. */
  wantsOpenings?: boolean;
};

export type TurnOptions = {
  /** The answer settles at once, and the model is free again after a few more tokens. */
  signal?: AbortSignal;
  /** Gets the answer piece by piece, and nothing once it has settled. */
  onText?(piece: string): void;
  /** Told how far the model is with kept messages that it has not met before, from 0 to 1. */
  onReading?(share: number): void;
  /** How long this caller waits, where that is not the model's own `timeout`. The turn itself never runs past that. */
  waitMs?: number;
};

/** A first token that the grammar allows, and how likely the model found it. */
export type Opening = { text: string; probability: number };

export type Answer =
  /**
   * `confidence` is the probability of the least likely token chosen, among those that the grammar allowed. A backend
   * that has no probabilities gives neither it nor `openings`, which come likeliest first.
   */
  | { answered: true; text: string; latencyMs: number; confidence?: number; openings?: Opening[] }
  /** `why` completes a log line, such as "no answer within 20s". */
  | { answered: false; why: string };

/** `answer` settles by the model's deadline, in the host's time, and never rejects. */
export type Model = { answer(turn: Turn, options?: TurnOptions): Promise<Answer> };
