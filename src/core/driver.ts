import type { z } from 'zod';
import type { Clock } from './clock.ts';
import type { Log } from './log.ts';
import type { PointSpec, Value } from './point.ts';
import type { Reading } from './sample.ts';
import type { Problem } from './suggest.ts';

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

/** Counted since the device was opened. `latencyMs` is that of recent replies, where there are requests at all. */
export type DeviceStats = { errors: number; latencyMs?: number };

export type Device = {
  /** None for a device that pushes its values. */
  polls: Poll[];
  writer: Writer;
  stats?(): DeviceStats;
  /** Settles promptly, and so do pending calls. The listener hears nothing more. A connection ends with its last device. */
  close(): Promise<void>;
};

/** How to reach an MQTT broker. The site file names the secrets' files; these are their contents. */
export type Broker = {
  url: string;
  isMqtt5?: boolean;
  username?: string;
  password?: string;
  ca?: string;
  cert?: string;
  key?: string;
};

export type DeviceContext = {
  id: string;
  /** Stamps readings. Socket timeouts use the host's own time. */
  clock: Clock;
  log: Log;
  listener: Listener;
  /** The one that the device's `broker` key names. */
  broker?: Broker;
};

/** `load` is the share of recent time, from 0 to 1, in which the bus was busy. */
export type BusLoad = { name: string; load: number };

/** A kind of device, as data. `settings` holds keys of a device's entry, `points` among them, as they are typed. */
export type Profile = {
  name: string;
  driver: string;
  description: string;
  source: string;
  notes?: string;
  settings: Record<string, unknown>;
};

/** What commissioning may know. It runs in the daemon where there is one, and otherwise in the command itself. */
export type ProbeContext<Settings> = {
  /** This driver's devices in the site file. They are open only in the daemon. */
  devices: ReadonlyMap<string, Settings>;
  brokers: Record<string, Broker>;
  /** This driver's shipped profiles. */
  profiles: Profile[];
  signal: AbortSignal;
};

/** One line of `doctor`. `fix` says how to mend what is not ok. */
export type Diagnosis = { subject: string; status: 'ok' | 'warn' | 'fail'; message: string; fix?: string };

/** All of one driver's connections in a process. Devices and probes share them. */
export type Connections<Settings> = {
  /** Connects in the background: an unreachable device is no error here. */
  open(settings: Settings, context: DeviceContext): Device;
  buses?(): BusLoad[];
  /**
   * Looks at a bus or a broker, and never writes to it. The request comes from outside, and the results go there as
   * JSON. It throws `InvalidInput` or `Failure`, and ends promptly once the signal aborts.
   */
  probe?(request: unknown, context: ProbeContext<Settings>): AsyncIterable<object>;
  /** For `doctor`. It ends within seconds, and writes nothing. */
  examine?(context: ProbeContext<Settings>): Promise<Diagnosis[]>;
};

export type Driver<Settings = unknown> = {
  /** A device's entry in the site file, with its profile filled in, less its `driver` and `profile` keys. */
  schema: z.ZodType<Settings>;
  /**
   * As `schema`, for an entry without `points`, which gets those of these settings. A thousand devices of one profile
   * then have their points checked once, and kept once.
   */
  withPointsOf?(settings: Settings): z.ZodType<Settings>;
  /** The keys that name a file. The schema gets them as paths from the site file's folder. */
  files?: string[];
  /** A site with such a device is labelled as simulated. */
  isSimulated?: true;
  points(settings: Settings): Record<string, PointSpec>;
  /** What is wrong only between devices. Each path starts with a device's id. */
  review?(devices: ReadonlyMap<string, Settings>): { errors: Problem[]; warnings: Problem[] };
  connections(): Connections<Settings>;
};
