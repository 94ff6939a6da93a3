/** A failure that the user can mend. Its message names the cause and what to do, and it is shown with no stack. */
export class Failure extends Error {
  readonly exitCode: number = 1;
}

/** A wrong call or an invalid file. */
export class InvalidInput extends Failure {
  override readonly exitCode: number = 2;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** fetch says only "fetch failed", and keeps the reason in its cause. */
export function causeOf(error: unknown): string {
  const cause = (error as Error | undefined)?.cause ?? error;
  return messageOf(cause) || String((cause as { code?: string }).code);
}

/** A name that nothing has, which makes it a wrong call. */
export class NotFound extends Failure {
  override readonly exitCode: number = 2;
}
