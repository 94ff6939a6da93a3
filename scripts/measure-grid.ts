// CPU time of a power flow and a full N-1, beside pandapower's. PYTHON needs pandapower and numba.
// Usage: node scripts/measure-grid.ts CASE.m [PYTHON]
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contingencyAnalysis } from '../src/grid/flow/contingencies.ts';
import { powerFlow } from '../src/grid/flow/power-flow.ts';
import { readCase } from '../src/grid/network/matpower.ts';

type Timing = { version: string; numba: boolean; flow: number; outages: number; contingencies: number };

const [name, python = 'python3'] = process.argv.slice(2);
if (name === undefined) throw new Error('usage: node scripts/measure-grid.ts CASE.m [PYTHON]');
const bytes = readFileSync(name);
const network = readCase({ name, bytes });

/** Mean CPU milliseconds of the whole process, with its compiler and collector. */
function timed(work: () => { converged: boolean }, times: number): number {
  const start = process.cpuUsage();
  for (let run = 0; run < times; run++) if (!work().converged) throw new Error(`${name} does not converge`);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e3 / times;
}

const first = { flow: timed(() => powerFlow(network), 1), contingencies: timed(() => contingencyAnalysis(network), 1) };
timed(() => powerFlow(network), 500);
const warm = {
  flow: timed(() => powerFlow(network), 1000),
  contingencies: timed(() => contingencyAnalysis(network), 10),
};

const answer = execFileSync(python, [join(import.meta.dirname, '../test/support/pandapower_peer.py')], {
  input: JSON.stringify([{ study: 'timing', text: bytes.toString() }]),
  env: { ...process.env, OPENBLAS_NUM_THREADS: '1' },
  encoding: 'utf8',
});
const [peer] = JSON.parse(answer) as [Timing];
if (!peer.numba) throw new Error(`${python} has no numba, and pandapower is slower without it`);

const study = contingencyAnalysis(network);
console.log(
  `CPU ms; N-1 has ${study.converged && study.outages.length} outages here, and ${peer.outages} in pandapower`,
);
const row = (key: 'flow' | 'contingencies'): Record<string, number> => ({
  'first call': Number(first[key].toPrecision(3)),
  warm: Number(warm[key].toPrecision(3)),
  [`pandapower ${peer.version}, warm`]: Number(peer[key].toPrecision(3)),
  'times faster, warm': Math.round(peer[key] / warm[key]),
});
console.table({ 'power flow': row('flow'), 'N-1': row('contingencies') });
