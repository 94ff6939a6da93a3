import { SECOND } from '../../../src/core/duration.ts';
import { READ_FUNCTIONS, type Table } from '../points/layout.ts';
import type { Reply } from '../wire/client.ts';
import type { ConnectionSettings } from '../wire/connection.ts';
import type { BusPool } from '../wire/pool.ts';
import type { Route } from '../wire/route.ts';

/** Enough for the thermostats that ignore a request which follows another within 50 ms. */
const CAUTIOUS_PAUSE_MS = 60;

export type Question = { unit: number; table: Table; address: number; count: number };

/** A probe's access to a bus. It has no way to write. */
export type ProbeSeat = { read(question: Question, timeoutMs: number): Promise<Reply>; close(): void };

type Known = Partial<Pick<ConnectionSettings, 'pause' | 'quiet_period' | 'timeout'>>;

/** Once the signal aborts, every read ends at once. */
export function probeSeat(pool: BusPool, route: Route, signal: AbortSignal, known: Known = {}): ProbeSeat {
  const quietMs = known.quiet_period ?? (route.tcp ? 0 : Math.max(SECOND, known.timeout ?? 0));
  const pauseMs = known.pause ?? (route.tcp ? 0 : CAUTIOUS_PAUSE_MS);
  const seat = pool.seatProbe(route, { timeoutMs: 0, pauseMs, quietMs });
  signal.addEventListener('abort', seat.close);
  if (signal.aborted) seat.close();
  return {
    async read({ unit, table, address, count }, timeoutMs) {
      const requests = [{ unit, function: READ_FUNCTIONS[table], address, count }];
      const [reply] = await seat.run('poll', { requests, timeoutMs, starting: () => undefined });
      return reply as Reply;
    },
    close() {
      signal.removeEventListener('abort', seat.close);
      seat.close();
    },
  };
}
