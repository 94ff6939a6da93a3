import type { Value } from './point.ts';
import type { ReadFault, Reading } from './sample.ts';

/** A reading as history keeps it. */
export type StoredReading = Pick<Reading, 'values' | 'bad' | 'stale'> & { at: number };

/** That a reading is a message to SCADA. It is stored with the reading, so the backlog needs no copy of its own. */
export type Report = {
  /** Counts the messages of all devices. */
  number: number;
  /** Counts those of its device. */
  seq: number | null;
  /** The points that it holds, where that is not all of the reading's. */
  only?: string[];
};

export type Telemetry = Omit<Report, 'only'> & {
  device: string;
  at: number;
  values: Record<string, Value>;
  bad: Record<string, ReadFault | 'stale'>;
};

/** Message numbers, both ends included. */
export type Span = [from: number, to: number];

/** What each protocol has yet to deliver. It is stored with the readings that it speaks of. This is a stored format. */
export type OutboxState = { last: number; channels: Record<string, { owed: Span[]; dropped: number }> };

export type OutboxStore = {
  readOutbox(): Promise<OutboxState>;
  /** Those of the span that are stored, in order, up to `through`. A later one is for another call, or not yet on disk. */
  readTelemetry(span: Span): Promise<{ messages: Telemetry[]; through: number }>;
  /** The size cap has taken every message before this one. */
  readonly firstKept: number;
  flush(): Promise<void>;
};

export function telemetryOf(device: string, reading: StoredReading, { number, seq, only }: Report): Telemetry {
  const { at, values, stale } = reading;
  const bad: Telemetry['bad'] = { ...reading.bad };
  for (const name in stale) bad[name] = 'stale';
  if (!only) return { number, seq, device, at, values, bad };
  const some = <T>(table: Record<string, T>): Record<string, T> =>
    Object.fromEntries(only.flatMap((name) => (Object.hasOwn(table, name) ? [[name, table[name] as T]] : [])));
  return { number, seq, device, at, values: some(values), bad: some(bad) };
}
