/**
 * What the model process sends. Its arguments are the file and the number of threads. It sends `loaded` once, and then
 * `answered` or `refused` for each `Turn` that it is sent. After `failed` it is of no more use.
 */
export type Report = { kind: 'loaded' } | { kind: 'failed'; why: string } | Reply;

export type Reply =
  /** `evaluatedTokens` are those of the prompt that could not be reused from the turn before. */
  | { kind: 'answered'; text: string; promptTokens: number; evaluatedTokens: number }
  /** The turn was at fault, and the process is fit for the next. */
  | { kind: 'refused'; why: string };
