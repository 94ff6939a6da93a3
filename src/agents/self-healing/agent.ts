import { z } from 'zod';
import { SECOND } from '../../core/duration.ts';
import type { AuditRecord } from '../../core/proposal.ts';
import { suggestion } from '../../core/suggest.ts';
import { pointsOf, type SiteNetwork } from '../../grid/network/live.ts';
import type { Agent, AgentType, SiteFacts } from '../runtime/agent.ts';
import { observe } from './observe.ts';
import { heal } from './run.ts';
import { type State, stateSchema } from './state.ts';

const configSchema = z.strictObject({
  network_id: z
    .string()
    .optional()
    .describe('a name under `networks`, with switches and fault indicators; by default the only one'),
  auto_isolate: z.boolean().default(false).describe('it opens the switches round a fault'),
  auto_restore: z.boolean().default(false).describe('once those are open, it works the others'),
  max_restore_time_s: z
    .number()
    .min(1)
    .max(86_400)
    .default(300)
    .describe('this long after the fault it stops switching, even in the middle of a plan'),
});
type Config = z.output<typeof configSchema>;

function networkId({ network_id }: Config, { networks }: SiteFacts): string {
  return network_id ?? (networks?.size === 1 ? [...networks.keys()].join() : '');
}

export const selfHealingAgent: AgentType<Config> = {
  description: 'Locates a fault on a feeder, isolates it, and restores what it can through tie switches.',
  capabilities: ['fault_location', 'fault_isolation', 'service_restoration'],
  configSchema,

  problems(config, site) {
    const id = networkId(config, site);
    const names = [...(site.networks?.keys() ?? [])];
    const refuse = (message: string) => [{ path: ['network_id'], message }];
    if (names.length === 0) return refuse('the site file has no "networks"');
    if (!names.includes(id))
      return refuse(`${id ? `unknown network "${id}"` : 'this is required'}; ${suggestion(id, names)}`);
    const hasIndicator = site.networks?.get(id)?.switches.some(({ faultIndicator }) => faultIndicator);
    return hasIndicator ? [] : refuse(`no switch of ${id} has a "fault_indicator", so it could see no fault`);
  },

  create(config, facts) {
    const settings = { ...config, network_id: networkId(config, facts) };
    const site = facts.networks?.get(settings.network_id) as SiteNetwork;
    const lastLoads = new Map<string, number>();
    let record: AuditRecord | undefined;
    const agent: Agent<State> = {
      inputs: pointsOf(site),
      outputs: config.auto_isolate || config.auto_restore ? site.switches.map(({ command }) => command) : [],
      everyMs: 5 * SECOND,
      onChange: site.switches.flatMap(({ state, faultIndicator }) => [state, faultIndicator ?? []].flat()),
      stateSchema,
      run(context) {
        const isOfStep = (point: string): boolean =>
          site.switches.some(
            ({ name, command }) => command === point && name === context.state?.incident?.pending?.switch,
          );
        const last = record?.writes.some(({ point }) => isOfStep(point)) ? record : undefined;
        record = undefined;
        return heal(settings, observe(site, context, lastLoads), context, last);
      },
      onReport(report) {
        if (report.status === 'succeeded') record = report.records[0] ?? record;
      },
    };
    return agent as Agent;
  },
};
