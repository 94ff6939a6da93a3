// The standard load, while the model and a solver are both kept busy.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { client } from '../../../src/api/client.ts';
import { socketPath } from '../../../src/config/location.ts';
import { SECOND } from '../../../src/core/duration.ts';
import { modelFile } from '../../../src/host/folders.ts';
import { gridwarden } from '../contenders.ts';
import { publicData, type Row, unmeasured, verdictOf, whole } from '../findings.ts';
import { POINTS } from '../load.ts';
import { deliveryOf, isWhole, startTrial, watch } from '../trial.ts';

const FULL_MS = 40 * SECOND;
const CASE = 'grid/pglib/pglib_opf_case118_ieee.m';
const goal = { measure: 'Polling while the model answers and a solver runs', target: 'no poll missed' };

export const polls: Row = async (forMs = FULL_MS) => {
  const [file, network] = [modelFile(undefined), publicData(CASE)];
  if (!existsSync(file)) return [unmeasured(goal, 'no model; "npm start" installs one')];
  if (!network) return [unmeasured(goal, `no ${CASE} in $GRIDWARDEN_TEST_DATA`)];
  const config = { prompt: 'You watch a meter. Its points are {{points}}.' };
  const site = {
    models: { main: { file, timeout: '2m' } },
    networks: { grid: { case: network } },
    agents: { desk: { type: 'react', tools: ['read_points'], reads: ['d0.p1', 'd0.p2'], config } },
  };
  const trial = await startTrial(gridwarden({ site }));
  const daemon = client(socketPath(join(trial.folder, 'data')));
  const end = watch(trial);
  const until = performance.now() + forMs;

  async function repeat(work: (turn: number) => Promise<boolean>): Promise<number> {
    let done = 0;
    for (let turn = 0; performance.now() < until; turn++) done += Number(await work(turn));
    return done;
  }
  const [answers, studies] = await Promise.all([
    repeat(async (turn) => {
      const input = `What is d0.p${1 + (turn % 2)} now?`;
      return (await daemon.post<{ status: string }>('/agents/desk/trigger', { input })).status === 'succeeded';
    }),
    repeat(async (turn) => {
      const [tool, input] = turn % 2 ? ['contingency_analysis', {}] : ['optimal_power_flow', { method: 'dc' }];
      return (await daemon.post<{ converged: boolean }>(`/tools/${tool}/call`, { input })).converged;
    }),
  ]);
  const own = await end();
  await trial.stop();

  const work = `answers: ${answers}, studies of 118 buses: ${studies}`;
  if (answers === 0 || studies === 0) return [unmeasured(goal, work)];
  const figure = `${whole(own.values / POINTS)} polls, ${deliveryOf(own)}; ${work}`;
  return [{ ...goal, figure, verdict: verdictOf(isWhole(own), forMs < FULL_MS) }];
};
