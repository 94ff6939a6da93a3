import type { Prepared } from '../../drivers/energyplus/prepare.ts';
import { Session } from '../../drivers/energyplus/session.ts';

/** Runs `work` with an EnergyPlus of its own, which has ended by the time that this settles. */
export async function withSession<Result>(
  prepared: Prepared,
  signal: AbortSignal | undefined,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const session = Session.start(prepared);
  // Sizing can take minutes, so it is cut short. After it, `work` stops between two steps.
  const interrupt = (): void => {
    if (!session.frame) void session.close();
  };
  signal?.addEventListener('abort', interrupt);
  try {
    return await work(session);
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await session.close();
  }
}
