import type { z } from 'zod';
import type { Clock } from './clock.ts';
import type { Log } from './log.ts';
import type { PointSpec, Value } from './point.ts';
import type { Reading } from './sample.ts';

/**
 * - `confirmed`: the device reports the value.
 * - `mismatch`: it took the write and reports another value.
 * - `failed`: it refused the write, so nothing changed.
 * - `unknown`: the write left, or may have, and there is no word of it.
 * - `not_sent`: nothing left.
 */
export type Outcome = 'confirmed' | 'mismatch' | 'failed' | 'unknown' | 'not_sent';

/** `detail` says why, for any outcome but `confirmed`. */
export type Delivery = { outcome: Outcome; detail?: string };

declare const issuedByTheGate: unique symbol;

/** Leave to write one value once. Only the gate makes one. */
export type Permit = {
  readonly [issuedByTheGate]: true;
  /** The point's name within its device. */
  readonly name: string;
  /** Of the point's type, and already put through its `nearest`. */
  readonly value: Value;
  /** Ask just before the bytes leave. An objection makes the write `not_sent`, with the objection as its detail. */
  objection(): string | undefined;
};

/**
 * Sends the value once, never queues it for a later connection, and reads it back. What it reads back reaches the
 * device's listener before the promise settles. It settles within a bounded time, and never rejects.
 */
export type Writer = { write(permit: Permit): Promise<Delivery> };

/** Where a device tells what it learns. */
export type Listener = {
  reading(reading: Reading): void;
  /** Whether the device can be reached. Call these as often as is handy: only a change is logged. */
  up(): void;
  /** `cause` completes a log line, such as "no reply from unit 1 at 10.0.0.5:502". */
  down(cause: string): void;
};

/**
 * The cycle runs a poll when it is due, and never two of the same at once. It reports to the listener, bad points
 * included, settles within a bounded time, and never rejects.
 */
export type Poll = { everyMs: number; run(): Promise<void> };

/** A device that pushes its values has no polls. */
export type Device = { polls: Poll[]; writer: Writer };

/** All of one driver's devices, which may share connections. `close` settles promptly, and so do pending calls. */
export type OpenDevices = { devices: Map<string, Device>; close(): Promise<void> };

/** How to reach an MQTT broker. The site file names the secrets' files; these are their contents. */
export type Broker = { url: string; username?: string; password?: string; ca?: string; cert?: string; key?: string };

export type DriverContext = {
  /** Stamps readings. Socket timeouts use the host's own time. */
  clock: Clock;
  log: Log;
  brokers: Record<string, Broker>;
  listener(device: string): Listener;
};

export type Driver<Settings = unknown> = {
  /** A device's entry in the site file, less its `driver` key. */
  schema: z.ZodType<Settings>;
  points(settings: Settings): Record<string, PointSpec>;
  /** Connects in the background: an unreachable device is no error here. */
  open(devices: Map<string, Settings>, context: DriverContext): OpenDevices;
};
