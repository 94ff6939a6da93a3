import type { Job } from '../core/job.ts';
import { Solver } from '../host/solver.ts';
import type { ToolContext } from './tool.ts';

/** With no daemon there is no control to hold up, and whoever waits can interrupt. */
const COMMAND_DEADLINE_MS = 30 * 60_000;

/** Runs a job off the main thread, until it ends, the call is aborted or the deadline passes. */
export async function compute<Args extends unknown[], Result>(
  { services, signal }: ToolContext,
  job: Job<Args, Result>,
  ...args: NoInfer<Args>
): Promise<Awaited<Result>> {
  if (services) return services.compute(job, args, { signal });
  const solver = new Solver();
  try {
    return await solver.compute(job, args, { signal, deadlineMs: COMMAND_DEADLINE_MS });
  } finally {
    await solver.close();
  }
}
