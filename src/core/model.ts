export type Message = { role: 'system' | 'user' | 'assistant'; content: string };

/** One turn of a model. Keep the leading messages the same from turn to turn: their evaluation is reused. */
export type Turn = {
  messages: Message[];
  /** GBNF. Every turn is constrained, because small models invent what they are free to. */
  grammar: string;
  maxTokens: number;
};

export type Answer =
  | { answered: true; text: string; latencyMs: number }
  /** `why` completes a log line, such as "no answer within 20s". */
  | { answered: false; why: string };

/** Decoding is greedy. `answer` settles by the model's deadline, in the host's time, and never rejects. */
export type Model = { answer(turn: Turn): Promise<Answer> };
