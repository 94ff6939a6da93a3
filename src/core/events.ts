import type { EventEmitter } from 'node:events';
import type { Decision } from './decision.ts';
import type { AuditRecord } from './proposal.ts';
import type { Reading } from './sample.ts';

export type { Decision };

export type Events = EventEmitter<{
  reading: [device: string, reading: Reading];
  /** A record in its final state. */
  record: [record: AuditRecord];
  decision: [decision: Decision];
}>;
