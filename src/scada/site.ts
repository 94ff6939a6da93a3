// All that SCADA's protocols see of the site.
import type { Clock } from '../core/clock.ts';
import type { Broker } from '../core/driver.ts';
import type { Alarm } from '../core/events.ts';
import type { Log } from '../core/log.ts';
import type { Point, PointId, Value } from '../core/point.ts';
import type { AuditRecord, Mode } from '../core/proposal.ts';
import type { Snapshot } from '../core/sample.ts';
import type { ExceptionRules } from './exceptions.ts';
import type { Forwarder } from './forwarder.ts';
import type { Inbox } from './inbox.ts';
import type { JsonSettings, SparkplugSettings } from './settings.ts';

/** The site file's `scada`, with its names resolved. */
export type Scada = {
  siteId: string;
  brokers: Broker[];
  json?: JsonSettings;
  sparkplug?: Sparkplug;
  outline: Outline;
  exceptions?: ExceptionRules;
  maxBacklog: number;
};

export type Sparkplug = Omit<SparkplugSettings, 'renew'> & { node: string };

/** What the site file says there is. It may change while a connection lasts. */
export type Outline = {
  points: Pick<Point, 'id' | 'device' | 'name' | 'type' | 'unit'>[];
  /** The points that have a limit. `approvalMs` is how long a command of SCADA's may wait for a person. */
  writable: ReadonlyMap<PointId, { approvalMs: number; renews: boolean }>;
  alarms: string[];
};

/** What a control room wants to see besides the points. This is a public format. */
export type Overview = {
  mode: Mode;
  halted: boolean;
  leases: { point: string; value: Value; writer: string; in_force: boolean; expires: string; reason: string }[];
  alarms: Alarm[];
  agents: {
    agent_id: string;
    type: string;
    status: string;
    problem: string | null;
    last_decision: { time: string; choice: string; reason: string } | null;
  }[];
};

export type SiteParts = {
  inbox: Inbox;
  simulated: boolean;
  clock: Clock;
  log: Log;
  snapshot(): Snapshot;
  overview(): Overview;
  isDown(device: string): boolean;
  /** Renews SCADA's lease on the point, where it is in force and half spent. */
  renew(point: PointId): void;
};

export type ChannelParts = SiteParts & Pick<Scada, 'siteId' | 'brokers' | 'outline'> & { forwarder: Forwarder };

/** One protocol. Telemetry reaches it through its forwarder. */
export type Channel = {
  /** Why its host cannot be served. */
  readonly problem: string | undefined;
  /** Called about once a second. */
  show(overview: Overview): void;
  announce?(event: object): void;
  hear?(record: AuditRecord): void;
  adopt?(outline: Outline): void;
  close(): Promise<void>;
};
