import { MINUTE } from '../../core/duration.ts';
import { bidSchema } from '../../core/market.ts';
import { flagsOf } from '../dispatch/fleet.ts';
import type { Agent, AgentType } from '../runtime/agent.ts';
import { Ties } from '../runtime/ties.ts';
import { type Config, configSchema, plantOf } from './config.ts';
import { run, type State, stateSchema, type Trader } from './run.ts';

export const tradingAgent: AgentType<Config> = {
  description: 'Bids generators, renewables and load into a market as one plant, and delivers what is awarded',
  capabilities: ['trading'],
  configSchema,

  problems(config, site) {
    const ties = new Ties(site);
    plantOf(config, site, ties);
    return ties.problems;
  },

  create(config, site): Agent<State> {
    const plant = plantOf(config, site, new Ties(site));
    const setpoints = plant.generators.flatMap(({ setpoint }) => setpoint?.point ?? []);
    const meters = [...plant.loads, ...plant.renewables].map(({ point }) => point);
    const trader: Trader = { config, plant, unsent: new Set() };
    return {
      inputs: [plant.periods, ...meters, ...flagsOf(plant), ...setpoints],
      outputs: [plant.bid, ...setpoints],
      tools: ['load_forecast', 'generation_forecast'],
      everyMs: MINUTE,
      onChange: [plant.sold],
      stateSchema,
      run: (context) => run(trader, context),
      onReport(report) {
        for (const { writes, mode, verdict } of report.status === 'succeeded' ? report.records : []) {
          const [write] = writes;
          if (write?.point !== plant.bid || mode === 'shadow' || verdict === 'pending') continue;
          const { outcome, detail = 'the envelope refused it', requested } = write;
          trader.setback = outcome === 'confirmed' ? undefined : `the last bid ended as ${outcome}: ${detail}`;
          if (outcome !== 'not_sent') continue;
          for (const { start } of bidSchema.parse(JSON.parse(String(requested))).periods) trader.unsent.add(start);
        }
      },
    };
  },
};
