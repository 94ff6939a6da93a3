// What the routes answer, for the OpenAPI file. The compiler holds each route's result to its shape.
import { z } from 'zod';
import { viewSchema as demandRequest } from '../demand/request.ts';

const text = z.string().nullable();
const number = z.number().nullable();
const value = z.union([z.number(), z.boolean(), z.string()]).nullable();
const quality = z.enum(['good', 'stale', 'bad']);
const mode = z.enum(['live', 'shadow']);
const outcome = z.enum(['confirmed', 'mismatch', 'failed', 'unknown', 'not_sent']);

export const empty = z.object({});

export const page = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: text.describe('pass it as "after" for the next page') });

export const point = z
  .object({ id: z.string(), value, unit: text, quality, reason: z.string().optional(), time: text })
  .meta({ id: 'Point' });

export const sample = z.object({ time: z.string(), value, quality });
export const aggregate = z.object({ time: z.string(), min: number, mean: number, max: number });

export const record = z
  .object({
    id: z.string(),
    time: z.string(),
    cause: z.string(),
    writer: z.string(),
    user: text,
    reason: z.string(),
    mode,
    verdict: z.enum(['accepted', 'clamped', 'rejected', 'pending']),
    outcome,
    expires: text,
    findings: z.array(z.object({ rule: z.string(), point: z.string(), message: z.string() })),
    writes: z.array(z.object({ point: z.string(), requested: value, applied: value, outcome })),
  })
  .meta({ id: 'AuditRecord' });

const lease = z.object({ point: z.string(), value, writer: z.string(), in_force: z.boolean(), expires: z.string() });
const owed = z.object({ point: z.string(), value, reason: z.string(), obstacle: text });

export const alarm = z
  .object({ id: z.string(), message: z.string(), since: z.string(), active: z.boolean(), acknowledged_by: text })
  .meta({ id: 'Alarm' });

export const halted = z.object({ halted: z.boolean(), unsaved: text, owed: z.array(owed) });

export const reloaded = z.object({ mode, summary: z.string(), warnings: z.array(z.string()) });

export const explanation = z.object({
  ...point.shape,
  mode,
  halted: z.boolean(),
  limit: z.object({ kind: z.string(), min: number, max: number, writers: z.array(z.string()) }).nullable(),
  leases: z.array(lease),
  fallback: value,
  owed: owed.nullable(),
  pending: z.array(record),
  last_write: record.nullable(),
  last_refusal: record.nullable(),
});

export const agent = z
  .object({
    agent_id: z.string(),
    type: z.string(),
    status: z.enum(['registered', 'initializing', 'ready', 'running', 'paused', 'stopped', 'error', 'completed']),
    started_at: z.string(),
    writer: z.string(),
    description: z.string(),
    capabilities: z.array(z.string()),
    tags: z.array(z.string()),
    problem: text,
    runs: z.int(),
  })
  .meta({ id: 'Agent' });

export const instance = z
  .object({
    id: z.int(),
    status: z.enum(['healthy', 'degraded', 'unhealthy']).describe('degraded is idle past the timeout'),
    problem: text,
    last_used: text,
    requests: z.int(),
    in_use: z.int(),
  })
  .meta({ id: 'Instance' });

export const model = z.object({ name: z.string(), source: z.string(), instances: z.array(instance) });

export const status = z.object({
  site: z.string(),
  mode,
  halted: z.boolean(),
  simulated: z.boolean(),
  time: z.string(),
  uptime_s: z.number(),
  health: z.object({ status: z.enum(['ok', 'degraded', 'failing']), problems: z.array(z.string()).optional() }),
  devices: z.array(z.object({ id: z.string(), state: z.enum(['waiting', 'up', 'down']), problem: text })),
  demand: z.array(demandRequest),
  leases: z.array(lease),
  owed: z.array(owed),
  pending: z.array(record),
  alarms: z.array(alarm),
  agents: z.array(agent),
  models: z.array(model),
});
