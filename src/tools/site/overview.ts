import { z } from 'zod';
import { defineTool, siteOf } from '../tool.ts';
import { holdSchema } from './control.ts';

const nothing = z.strictObject({});

export const listAlarms = defineTool({
  name: 'list_alarms',
  description: 'Lists the alarms that are active, or have ended and are not yet acknowledged.',
  input: nothing,
  output: z.object({
    alarms: z.array(
      z.object({
        id: z.string(),
        message: z.string(),
        since: z.string(),
        active: z.boolean(),
        acknowledged_by: z.string().nullable(),
      }),
    ),
  }),
  run: (_, context) => siteOf(context).status(),
});

export const listHolds = defineTool({
  name: 'list_holds',
  description: 'Lists the points that a person, an agent or a protection holds at a value, and until when.',
  input: nothing,
  output: z.object({ holds: z.array(holdSchema) }),
  run: (_, context) => ({
    holds: siteOf(context)
      .status()
      .leases.filter(({ in_force }) => in_force),
  }),
});

export const siteStatus = defineTool({
  name: 'site_status',
  description: 'Says whether the site is live or halted, which devices are down, what the agents do and what is wrong.',
  input: nothing,
  output: z.object({
    mode: z.enum(['live', 'shadow']),
    halted: z.boolean(),
    devices: z.int(),
    devices_up: z.int(),
    not_up: z.array(z.object({ id: z.string(), state: z.string() })),
    points_not_good: z.array(z.string()),
    problems: z.array(z.string()),
    active_alarms: z.int(),
    awaiting_approval: z.int(),
    agents: z.array(z.object({ agent_id: z.string(), status: z.string() })),
  }),
  run(_, context) {
    const site = siteOf(context);
    const { mode, halted, devices, health, alarms, pending, agents } = site.status();
    const not_up = devices.filter(({ state }) => state !== 'up');
    return {
      ...{ mode, halted, not_up, agents },
      devices: devices.length,
      devices_up: devices.length - not_up.length,
      points_not_good: site.points().flatMap(({ id, quality }) => (quality === 'good' ? [] : id)),
      problems: 'problems' in health ? health.problems : [],
      active_alarms: alarms.filter(({ active }) => active).length,
      awaiting_approval: pending.length,
    };
  },
});

export const listNames = defineTool({
  name: 'list_names',
  description: "Lists the names of the site's zones, devices or points.",
  input: z.strictObject({ of: z.enum(['zones', 'devices', 'points']).describe('what to list') }),
  output: z.object({ count: z.int(), names: z.array(z.string()) }),
  run({ of }, context) {
    const site = siteOf(context);
    const points = new Set(site.points().map(({ id }) => id));
    const lists = {
      zones: [...site.facts().zones].flatMap(([name, { temperature }]) => (points.has(temperature) ? name : [])),
      devices: [...new Set([...points].map((id) => id.slice(0, id.indexOf('.'))))],
      points: [...points],
    };
    return { count: lists[of].length, names: lists[of] };
  },
});
