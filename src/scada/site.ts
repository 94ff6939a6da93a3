// All that SCADA's protocols see of the site.
import type { Broker } from '../core/driver.ts';
import type { Alarm } from '../core/events.ts';
import type { Log } from '../core/log.ts';
import type { Value } from '../core/point.ts';
import type { Mode } from '../core/proposal.ts';
import type { ExceptionRules } from './exceptions.ts';
import type { Forwarder } from './forwarder.ts';
import type { Inbox } from './inbox.ts';
import type { JsonSettings } from './settings.ts';

/** The site file's `scada`, with its names resolved. */
export type Scada = {
  siteId: string;
  brokers: Broker[];
  json?: JsonSettings;
  exceptions?: ExceptionRules;
  maxBacklog: number;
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

export type ChannelParts = {
  siteId: string;
  brokers: Broker[];
  forwarder: Forwarder;
  inbox: Inbox;
  simulated: boolean;
  log: Log;
};

/** One protocol. Telemetry reaches it through its forwarder. */
export type Channel = {
  /** Why its host cannot be served. */
  readonly problem: string | undefined;
  /** Called about once a second. */
  show(overview: Overview): void;
  announce?(event: object): void;
  close(): Promise<void>;
};
