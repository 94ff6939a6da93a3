/** A pure function that another thread can find. Its arguments and its result are plain data. */
export type Job<Args extends unknown[], Result> = { module: string; name: string; run: (...args: Args) => Result };

/**
 * `module` is the `import.meta.url` of the module that exports the function, which is given as `{ itsName }`
 * because a bundler may rename it.
 */
export function job<Args extends unknown[], Result>(
  module: string,
  exported: Record<string, (...args: Args) => Result>,
): Job<Args, Result> {
  const [name, run] = Object.entries(exported)[0] as [string, (...args: Args) => Result];
  return { module, name, run };
}

/** Runs a job off the main thread. It rejects with what the job throws, with the signal's reason, or at the deadline. */
export type Compute = <Args extends unknown[], Result>(
  job: Job<Args, Result>,
  args: NoInfer<Args>,
  limits: { signal?: AbortSignal; deadlineMs?: number },
) => Promise<Awaited<Result>>;
