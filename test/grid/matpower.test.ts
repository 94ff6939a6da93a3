import { expect, test } from 'vitest';
import { readCase } from '../../src/grid/network/matpower.ts';
import { AWKWARD, publicCase, read } from './cases.ts';

test('a case is read with its numbering, statuses, costs and names', () => {
  const { buses, branches, generators } = read(AWKWARD);
  expect(buses.map(({ id }) => id)).toEqual([10, 7, 20, 35, 36, 99]);
  expect(buses.slice(0, 2).map(({ name }) => name)).toEqual(['Grid; 110 kV', "O'Hara 5% [east]"]);
  expect(branches[3]).toMatchObject({ from: 2, to: 3, tap: 0.98, shiftDeg: 3, angleMaxDeg: Infinity });
  expect(branches[4]).toMatchObject({ tap: 1, ratingMva: Infinity });
  expect([branches[5].closed, generators[3].inService]).toEqual([false, false]);
  expect(generators[2].cost).toEqual({ kind: 'polynomial', coefficients: [0, 10, 0.5] });
  expect(generators[1].cost.points.at(-1)).toEqual({ output: 60, cost: 1600 });
});

test("a distribution case's kW and ohms are converted", (context) => {
  const { buses, branches } = publicCase(context, 'case33bw');
  expect(buses[1]).toMatchObject({ loadMw: 0.1, loadMvar: 0.06 });
  expect(branches[0].r).toBeCloseTo(0.0922 / (12.66 ** 2 / 10), 12);
});

test('loads in MVA at a power factor are converted', () => {
  const code = 'pf = 0.8;\nmpc.bus(:, QD) = mpc.bus(:, PD) * sin(acos(pf));\nmpc.bus(:, PD) = mpc.bus(:, PD) * pf;';
  expect(read(AWKWARD + code).buses[1]).toMatchObject({ loadMw: expect.closeTo(72), loadMvar: expect.closeTo(54) });
});

test.for([
  ['Windows line ends and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends', (text) => text.replaceAll('\n', '\r')],
  ['commas', (text) => text.replace(/^ {2}-?\d.*$/gm, (row) => row.trim().replaceAll(' ', ', '))],
  ['rows on one line', (text) => text.replace(/;\n {2}/g, '; ')],
  ['no semicolons', (text) => text.replace(/;$/gm, '')],
  ['a continued row', (text) => text.replace('7 1 90', '7 1 ... more\n 90')],
  ['comments', (text) => text.replace('mpc.gen =', "%{\nmpc.baseMVA = 1;\n%}\n% it's [old\nmpc.gen =")],
  ['a quotient', (text) => text.replace('baseMVA = 100', 'baseMVA = 200/sqrt(4)')],
])('a case with %s reads the same', ([, change]) => {
  expect(read(change(AWKWARD))).toEqual(read(AWKWARD));
});

test.for([
  [/$/, 'mpc.bus(:, PD) = mpc.bus(:, PD) * 2;', 'case.m:41: cannot run "mpc.bus(:, PD) = mpc.bus(:, PD) * 2"'],
  [/$/, 'mpc = scale_load(2, mpc);', 'case.m:41: cannot run "mpc = scale_load(2, mpc)"'],
  [/$/, 'mpc.branch(:, [BR_R BR_X]) = mpc.branch(:, [BR_R BR_X]) / (Vbase^2 / Sbase);', ':41: Vbase is used here'],
  ['7 1 90 30', '7 1 ninety 30', 'case.m:6: expected a number, not "ninety"'],
  ['7 1 90 30', '7 1 NaN 30', 'case.m:6: expected a number'],
  ['7 1 90 30', '7 1 Inf 30', 'case.m:6: column 3 must be finite'],
  ['7 1 90 30', '7 1 90,5 30', 'case.m:6: this row has both commas and spaces'],
  ['7 1 90 30', '7 1 90', 'case.m:6: this row of mpc.bus has 12 columns, and needs 13'],
  ['7 1 90 30', '7 1 90 90 30', 'case.m:6: this row of mpc.bus has 14 columns, and the first has 13'],
  ['7 1 90', '10 1 90', 'case.m:6: bus 10 is already on line 5'],
  ['35 36 0.1', '35 37 0.1', 'case.m:23: there is no bus 37'],
  ['10 3 0', '10 2 0', 'no reference bus'],
  ["'2'", "'1'", 'case.m:2: only format version 2'],
  ['40 800 60', '40 800 30', 'case.m:29: a piecewise cost needs'],
  [/ {2}7 35[^$]*/, '', 'case.m:18: mpc.branch has no closing bracket'],
  [/$/, 'define_constants;'.repeat(1000), 'case.m:41: it has over 1000 statements'],
  [/[^$]*/, 'time,load\n1,2\n', 'not a MATPOWER case'],
])('%s as %s is refused', ([from, to, message]) => {
  expect(() => read(AWKWARD.replace(from, to))).toThrow(message);
});

test('what is not modelled is said, and a file over the limit is refused', () => {
  expect(read(`${AWKWARD}mpc.dcline = [\n10 20 1 5 5;\n];`).warnings).toEqual([expect.stringContaining('DC lines')]);
  expect(() => readCase({ name: 'big.m', bytes: new Uint8Array(33e6) })).toThrow('over the limit of 32 MB');
});
