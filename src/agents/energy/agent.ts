import { SENSORS, SIDES, type Zone } from '../../building/zone.ts';
import { type Problem, suggestion } from '../../core/suggest.ts';
import type { Agent, AgentType } from '../runtime/agent.ts';
import { type Config, configSchema, run, type State, stateSchema } from './run.ts';

/** Keeps zones in their comfort band while they are in use, and sets them back while they are not. */
export const energyAgent: AgentType<Config> = {
  description: 'Keeps zones comfortable for the least energy and cost',
  configSchema,

  problems({ controller, zones = [], model }, site): Problem[] {
    const problems: Problem[] = zones.flatMap((zone, index) => {
      const path = ['zones', index];
      if (zones.indexOf(zone) < index) return { path, message: `"${zone}" is listed twice` };
      return site.zones.has(zone)
        ? []
        : { path, message: `unknown zone "${zone}"; ${suggestion(zone, site.zones.keys())}` };
    });
    if (site.zones.size === 0)
      problems.push({ path: [], message: 'an energy agent needs at least one entry under "zones"' });
    if (model !== undefined && !site.models.has(model)) {
      problems.push({ path: ['model'], message: `unknown model "${model}"; ${suggestion(model, site.models.keys())}` });
    }
    if (controller === 'llm' && model === undefined && site.models.size > 1) {
      problems.push({ path: ['controller'], message: 'the site has several models; name one with "model"' });
    }
    return problems;
  },

  create(config, site): Agent<State> {
    const zones = [...site.zones].filter(([id]) => config.zones?.includes(id) ?? true);
    const pointsOf = (keys: readonly (keyof Zone)[]): string[] =>
      zones.flatMap(([, zone]) => keys.map((key) => zone[key]).filter((point) => typeof point === 'string'));
    return {
      inputs: pointsOf([...SENSORS, ...SIDES]),
      outputs: pointsOf(SIDES),
      model: config.controller === 'llm' ? (config.model ?? [...site.models.keys()][0]) : undefined,
      stateSchema,
      run: (context) => run(config, site, zones, context),
    };
  },
};
