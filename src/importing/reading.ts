import type { Order, Table } from '../../drivers/modbus/points/layout.ts';

/** The user's answers to what a file leaves open. Each is a flag of `profile import`. */
export type Answers = {
  addressBase?: '0' | '1' | '40001';
  table?: Table;
  order?: Order;
  decimal?: 'point' | 'comma';
  scale?: 'multiply' | 'divide';
};

/** A row that cannot be imported exactly, and that says nothing about the others. */
export class BadRow extends Error {}

/** What one import has asked and noticed so far. */
export class Reading {
  readonly answers: Answers;
  /** The first place that needs each missing answer. */
  readonly questions: Map<keyof Answers, string> = new Map();
  readonly notes: Set<string> = new Set();
  readonly #used = new Set<string>();

  constructor(answers: Answers) {
    this.answers = answers;
  }

  /**
   * Without an answer the import fails, but only at its end, so that one run names every missing flag. The caller
   * goes on with any stand-in.
   */
  ask<Key extends keyof Answers>(key: Key, at: string, question: string): Answers[Key] {
    if (this.answers[key] === undefined && !this.questions.has(key)) this.questions.set(key, `${at}: ${question}`);
    return this.given(key);
  }

  given<Key extends keyof Answers>(key: Key): Answers[Key] {
    this.#used.add(key);
    return this.answers[key];
  }

  unusedFlags(): string[] {
    return Object.entries(this.answers)
      .filter(([key, answer]) => answer !== undefined && !this.#used.has(key))
      .map(([key]) => `--${key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`);
  }
}
