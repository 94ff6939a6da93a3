import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Installation } from '../../drivers/energyplus/installation.ts';
import { prepare } from '../../drivers/energyplus/prepare.ts';
import { SETPOINTS } from '../../drivers/energyplus/zones.ts';
import { type Controller, isAgent } from '../../src/simulation/controller.ts';
import { fixedSchedule } from '../../src/simulation/fixed.ts';
import { scorecard } from '../../src/simulation/metrics.ts';
import { surveyOccupancy } from '../../src/simulation/occupancy.ts';
import type { Result } from '../../src/simulation/result.ts';
import { runSimulation } from '../../src/simulation/run.ts';
import { DEFAULT_SCENARIO, type Scenario } from '../../src/simulation/scenario.ts';
import { withSession } from '../../src/simulation/session.ts';
import { cached, sourceHash } from './cache.ts';
import { bestFixedSchedule, type Trial } from './search.ts';

export type Setup = { model: string; weather: string; from: string; to: string; scenario: Scenario };

/** A kept result counts only while the code behind it is the same. */
const SOURCES = {
  agent: sourceHash('src/**/*.ts', 'drivers/energyplus/*.ts'),
  other: sourceHash('src/{simulation,safety,control}/*.ts', 'src/core/tariff.ts', 'drivers/energyplus/*.ts'),
  // A trial only steers the search, whose choice is then run in full.
  trial: sourceHash('src/simulation/fixed.ts'),
};

function fileHash(file: string): string {
  return hash('sha256', readFileSync(file));
}

async function inScratchFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), 'gridwarden-savings-'));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Runs simulations, each only once for the same inputs. */
export class Bench {
  readonly #installation: Installation;
  readonly #cache: string;

  constructor(installation: Installation, cache: string) {
    this.#installation = installation;
    this.#cache = cache;
  }

  run(setup: Setup, controller: Controller): Promise<Result> {
    const file = controller.name === 'replay' ? controller.source : controller.name === 'llm' && controller.file;
    const source = isAgent(controller.name) ? SOURCES.agent : SOURCES.other;
    const inputs = [this.#inputs(setup), setup.scenario, controller.name, file && fileHash(file), source];
    return cached(this.#cache, inputs, async () => {
      const started = performance.now();
      const request = { ...setup, controller, installation: this.#installation, logLevel: 'error' as const };
      const result = await inScratchFolder((dataDir) => runSimulation({ ...request, dataDir }));
      console.error(`  ${controller.name} took ${((performance.now() - started) / 1000).toFixed(0)} s`);
      return result;
    });
  }

  /** The best fixed schedule with no more discomfort than `rival`, as run through the gate. */
  async bestFixed(setup: Setup, rival: Result): Promise<Result & { trials: number }> {
    const { comfort_c, limits, tariff } = setup.scenario;
    const scenario = { ...DEFAULT_SCENARIO, comfort_c, limits };
    const { best, trials } = await bestFixedSchedule(scenario, rival.discomfort_kh ?? 0, (schedule) =>
      cached(this.#cache, [this.#inputs(setup), comfort_c, limits, schedule, SOURCES.trial], () =>
        inScratchFolder((folder) => this.#trial({ ...setup, scenario: { ...scenario, schedule } }, folder)),
      ),
    );
    const chosen = { ...scenario, tariff, schedule: best.schedule };
    return { ...(await this.run({ ...setup, scenario: chosen }, { name: 'schedule' })), trials };
  }

  #inputs({ model, weather, from, to }: Setup): unknown {
    return [fileHash(model), fileHash(weather), from, to, this.#installation.home.split('/').at(-1)];
  }

  /** The `schedule` controller with no daemon, which takes a third of the time. */
  async #trial(setup: Setup, folder: string): Promise<Trial> {
    const { scenario } = setup;
    const { schedule } = scenario;
    const prepared = await prepare({ ...setup, installation: this.#installation, folder, isQuiet: true });
    const { zones, period } = prepared;
    const script = fixedSchedule(scenario, zones, await surveyOccupancy(prepared));
    const card = scorecard(scenario, period.startWall);
    const traces: Trial['traces'] = {};
    await withSession(prepared, undefined, async (session) => {
      for (let step = 1, frame = await session.step(); frame; step++, frame = await session.step()) {
        card.add(frame);
        const writes = script(step, frame);
        for (const [index, state] of frame.zones.entries()) {
          const device = zones[index]?.device ?? '';
          for (const setpoint of SETPOINTS) {
            const value = writes[device]?.[setpoint];
            if (value !== undefined && value !== state[setpoint]) await session.set(index, setpoint, value);
          }
          if (!state.occupancy) continue;
          const { heating = schedule.occupied.heating, cooling = schedule.occupied.cooling } =
            schedule.zones[device] ?? {};
          traces[device] ??= { heating, cooling, steps: [] };
          traces[device].steps.push([Number(state.temperature.toFixed(3)), Number(state.operative.toFixed(3))]);
        }
      }
    });
    const { hvac_kwh, discomfort_kh } = card.metrics();
    return { schedule, hvac_kwh, discomfort_kh: discomfort_kh ?? 0, traces };
  }
}
