import { MINUTE } from '../../core/duration.ts';
import { type Problem, suggestion } from '../../core/suggest.ts';
import type { Agent, AgentType } from '../runtime/agent.ts';
import { setback } from './members.ts';
import { type Config, configSchema, type Memory, run, type State, stateSchema } from './run.ts';
import { capOf, READINGS } from './sites.ts';

/** Each member runs twice, by default for up to a minute, and one that hangs must not cost the sites their leases. */
const DEADLINE_MS = 3 * MINUTE;

export const orchestratorAgent: AgentType<Config> = {
  description: "Holds a fleet's demand under a cap, by sharing the reduction out among sites and agents",
  configSchema,

  problems({ sites, cap_kw, during }, { schedules }): Problem[] {
    const problems: Problem[] = sites.flatMap((site, index) =>
      sites.indexOf(site) < index ? { path: ['sites', index], message: `"${site}" is listed twice` } : [],
    );
    if (during === undefined) return problems;
    if (cap_kw === undefined) problems.push({ path: ['during'], message: 'it needs a "cap_kw"' });
    if (!schedules.has(during)) {
      const message = `unknown schedule "${during}"; ${suggestion(during, schedules.keys())}`;
      problems.push({ path: ['during'], message });
    }
    return problems;
  },

  create(config, site): Agent<State> {
    const siteOf = new Map(config.sites.map((id) => [capOf(id), id]));
    const memory: Memory = { refusals: new Map(), sharedAt: new Map() };
    return {
      inputs: config.sites.flatMap((id) => READINGS.map((name) => `${id}.${name}`)),
      outputs: [...siteOf.keys()],
      members: ['*'],
      deadlineMs: DEADLINE_MS,
      stateSchema,
      run: (context) => run(config, site, memory, context),
      onReport(report) {
        for (const record of report.status === 'succeeded' ? report.records : []) {
          const [id, why] = [siteOf.get(record.writes[0]?.point ?? ''), setback(record)];
          // What the envelope rejects, each run finds out for itself.
          if (id !== undefined && why !== undefined && record.verdict !== 'rejected') memory.refusals.set(id, { why });
        }
      },
    };
  },
};
