import type { Opening, Turn } from '../core/model.ts';

/** What the model process is sent. A `stop` ends the turn that is running, if one is. */
export type Order = { kind: 'turn'; turn: Turn } | { kind: 'stop' };

/**
 * What the model process sends. Its arguments are the file, the number of threads and the folder for saved prompts. It
 * sends `loaded` once, and then for each turn any `Progress` and one `Reply`. After `failed` it is of no more use.
 */
export type Report = { kind: 'loaded' } | { kind: 'failed'; why: string } | Progress | Reply;

export type Progress = { kind: 'reading'; share: number } | { kind: 'text'; piece: string };

export type Reply =
  /** `evaluatedTokens` are those of the prompt that could not be reused. */
  | {
      kind: 'answered';
      text: string;
      confidence: number;
      openings?: Opening[];
      promptTokens: number;
      evaluatedTokens: number;
    }
  /** The turn was at fault or was stopped, and the process is fit for the next. */
  | { kind: 'refused'; why: string };

export const STOPPED = 'the turn was stopped';
