import { z } from 'zod';

const step = z.object({ switch: z.string(), close: z.boolean(), purpose: z.enum(['isolate', 'restore']) });

const plan = z.object({
  /** How the switches must stand for the steps to hold. */
  basis: z.string(),
  steps: z.array(step),
  dead_buses: z.array(z.int()),
  lost_mw: z.number(),
  exhaustive: z.boolean(),
});

const incident = z.object({
  /** The wall time of its fault. */
  at: z.number(),
  /** The buses that the fault left with a supply, and those that had none before it. */
  kept: z.array(z.int()),
  barred: z.array(z.int()),
  /** Switches that it no longer tries, each with the reason. */
  stuck: z.record(z.string(), z.string()),
  /** Those that it has closed, and never closes twice. */
  closed: z.array(z.string()),
  plan: plan.optional(),
  /** The step that waits for its read-back. */
  pending: step.extend({ since: z.number(), sent: z.boolean() }).optional(),
  shadow: z.boolean(),
  over: z.boolean(),
});

/** Switches go by name and buses by number. This is a stored format. */
export const stateSchema = z.object({
  /** By point, the loads that the dead buses last drew. */
  loads: z.record(z.string(), z.number()),
  dead_since: z.record(z.string(), z.number()),
  incident: incident.optional(),
});

export type State = z.infer<typeof stateSchema>;
export type Incident = z.infer<typeof incident>;
export type SavedPlan = z.infer<typeof plan>;
export type Step = z.infer<typeof step>;
