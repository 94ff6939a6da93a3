// SCADA's backlog is history's own batches, which are kept until their messages are delivered. Each flush leaves a
// mark. The backlog needs no batch up to the oldest mark, and the newest mark says what is owed.
import type { Database } from 'better-sqlite3';
import type { OutboxState, Span, Telemetry } from '../core/telemetry.ts';
import { type Flush, ROWS } from './batches.ts';
import { messagesIn, type Rows } from './rows.ts';

type Mark = { last_batch: number; last_message: number; total_bytes: number };

/** Under `by_exception` a few messages may lie among days of batches, and commits wait while those are read. */
const PAGE_BYTES = 1_000_000;
const END = Number.MAX_SAFE_INTEGER;
const newest = (column: string): string => `(SELECT ${column} FROM outbox ORDER BY last_batch DESC LIMIT 1)`;
const oldest = (column: string): string => `(SELECT ${column} FROM outbox ORDER BY last_batch LIMIT 1)`;

/** The last batch that the backlog does not need. */
export const DELIVERED = `iif(${newest('first_owed')} IS NULL, ${END}, ${oldest('last_batch')})`;

export function outboxTable(db: Database) {
  const mark = db.prepare(
    `REPLACE INTO outbox VALUES (max(coalesce((SELECT max(seq) FROM batches), 0), ${newest('last_batch')}),
       @last, @firstOwed, ${newest('total_bytes')} + @bytes, @state)`,
  );
  const release = db.prepare(
    `DELETE FROM outbox WHERE last_batch < (SELECT max(last_batch) FROM outbox WHERE last_batch <
       coalesce((SELECT min(last_batch) FROM outbox WHERE last_message >= ?), ${END}))`,
  );
  const state = db.prepare<[], string>(`SELECT ${newest('state')}`).pluck();
  const firstKept = db.prepare<[], number>(`SELECT ${oldest('last_message')} + 1`).pluck();
  const marks = db.prepare<[], Mark>('SELECT last_batch, last_message, total_bytes FROM outbox ORDER BY last_batch');
  const batches = db.prepare<[number, number], Rows & { device: string }>(
    `SELECT device, ${ROWS} FROM batches WHERE seq > ? AND seq <= ?`,
  );
  return {
    /** In the transaction that has stored the flush's batches. */
    markOutbox({ outbox, readings }: Flush): void {
      if (!outbox) return;
      const firsts = Object.values(outbox.channels).flatMap(({ owed }) => owed[0]?.[0] ?? []);
      const firstOwed = firsts.length > 0 ? Math.min(...firsts) : null;
      mark.run({ last: outbox.last, firstOwed, bytes: readings.length, state: JSON.stringify(outbox) });
      release.run(firstOwed);
    },

    readOutbox: (): OutboxState => JSON.parse(state.get() as string),
    readFirstKept: (): number => firstKept.get() as number,

    readTelemetry([from, to]: Span): { messages: Telemetry[]; through: number } {
      let [after, last, through, bytesBefore] = [0, 0, 0, 0];
      for (const { last_batch, last_message, total_bytes } of marks.iterate()) {
        [last, through] = [last_batch, last_message];
        if (through < from) [after, bytesBefore] = [last, total_bytes];
        if (through >= to || total_bytes - bytesBefore >= PAGE_BYTES) break;
      }
      const messages = batches.all(after, last).flatMap((batch) => messagesIn(batch.device, batch, [from, to]));
      return { messages: messages.sort((a, b) => a.number - b.number), through: Math.min(through, to) };
    },
  };
}

/** Gives up the oldest of the backlog, so that it holds back no more than this. */
export function capOutbox(db: Database, maxBytes: number): void {
  const least = `${newest('total_bytes')} - ?`;
  const isOver = db.prepare<[number], number>(`SELECT ${oldest('total_bytes')} < ${least}`).pluck();
  if (isOver.get(maxBytes)) db.prepare(`DELETE FROM outbox WHERE total_bytes < ${least}`).run(maxBytes);
}
