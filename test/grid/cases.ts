import { readFileSync } from 'node:fs';
import { readCase } from '../../src/grid/network/matpower.ts';
import { systemClock } from '../../src/host/clock.ts';
import { builtInTools } from '../../src/tools/index.ts';
import { ToolRegistry } from '../../src/tools/registry.ts';
import { needData } from '../support/needs.ts';

export const read = (text) => readCase({ name: 'case.m', bytes: Buffer.from(text) });

export const publicPath = (context, name) =>
  needData(context, name.startsWith('case') ? `grid/matpower/${name}.m` : `grid/pglib/pglib_opf_case${name}.m`);
export const publicText = (context, name) => readFileSync(publicPath(context, name), 'utf8');

/** MATPOWER's `case9`, or PGLib's `5_pjm`. */
export const publicCase = (context, name) => read(publicText(context, name));

/** Calls a tool on the text of a case, with its jobs in this thread. */
export function callOn(text, tool, input = {}) {
  return new ToolRegistry(builtInTools, systemClock).call(tool, input, 'test', {
    services: { compute: async (job, args) => job.run(...args) },
    data: { network: { name: 'case.m', bytes: Buffer.from(text) } },
    signal: new AbortController().signal,
  });
}

/**
 * Gaps in the bus numbers, two generators at bus 20 and one off, a tap with a phase shift, a shunt, an open branch, a
 * bus out of service, a piecewise cost and names.
 */
export const AWKWARD = `function mpc = awkward
mpc.version = '2';
mpc.baseMVA = 100;
mpc.bus = [
  10 3 0 0 0 0 1 1 0 110 1 1.1 0.9;
  7 1 90 30 0 0 1 1 0 110 1 1.1 0.9;
  20 2 20 5 0 0 1 1 0 110 1 1.1 0.9;
  35 1 40 10 1 8 1 1 0 20 1 1.1 0.9;
  36 1 5 2 0 0 1 1 0 20 1 1.1 0.9;
  99 4 50 0 0 0 1 1 0 20 1 1.1 0.9;
];
mpc.gen = [
  10 0 0 100 -100 1.03 100 1 200 0;
  20 30 0 10 -10 1.03 100 1 60 0;
  20 20 0 5 -5 1.03 100 1 40 0;
  7 500 0 10 -10 1 100 0 500 0;
];
mpc.branch = [
  10 7 0.01 0.08 0.02 120 0 0 0 0 1 -360 360;
  7 20 0.02 0.1 0.02 100 0 0 0 0 1 -360 360;
  10 20 0.02 0.12 0.01 70 0 0 0 0 1 -360 360;
  20 35 0.005 0.1 0 60 0 0 0.98 3 1 -360 360;
  35 36 0.1 0.1 0 0 0 0 0 0 1 -360 360;
  7 35 0.005 0.1 0 60 0 0 1 0 0 -360 360;
  36 99 0.1 0.1 0 0 0 0 0 0 1 -360 360;
];
mpc.gencost = [
  2 0 0 2 30 100 0 0 0 0;
  1 0 0 3 0 0 40 800 60 1600;
  2 0 0 3 0.5 10 0 0 0 0;
  2 0 0 2 1 999 0 0 0 0;
];
mpc.bus_name = {
  'Grid; 110 kV';
  'O''Hara 5% [east]';
  'Mill';
  'Town';
  'Farm';
  'Spare';
};
`;
