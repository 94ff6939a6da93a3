import { liveEnds, RADIANS, reactance } from '../network/ends.ts';
import { idleState } from '../network/idle-state.ts';
import type { Island } from '../network/islands.ts';
import { describeBranch, type Network } from '../network/network.ts';
import { endPowers, shuntPowers } from '../network/power-terms.ts';
import { linear, polynomial, sumOfSquares, type Term } from '../sparse/terms.ts';
import type { Program, Variable } from './interior-point.ts';

export type Method = 'dc' | 'ac';

/** The constraints of an optimal power flow, in per unit. Bus `n` has its angle at `2n` and its voltage at `2n + 1`. */
export type Model = {
  program: Program;
  /** By generator that runs, the variables of its outputs. */
  outputs: Map<number, { p: number; q?: number }>;
  /** By live bus, the equations of its balance. */
  balances: Map<number, { p: number; q?: number }>;
  /** By branch that is in, what flows into its two ends. */
  flows: Map<number, { p: Term; q?: Term }[]>;
  /** What each of the first of the program's limits is. */
  limitNames: string[];
};

export function buildModel(network: Network, islands: Island[], method: Method): Model {
  const program: Program = { variables: [], costs: [], equations: [], limits: [] };
  const model: Model = { program, outputs: new Map(), balances: new Map(), flows: new Map(), limitNames: [] };
  addBuses(model, network, islands, method);
  addBranches(model, network, method);
  addGenerators(model, network, method);
  return model;
}

function fixed(value: number): Variable {
  return { start: value, min: value, max: value };
}

function addBuses({ program, balances }: Model, network: Network, islands: Island[], method: Method): void {
  const { buses, baseMva } = network;
  const start = idleState(network, islands);
  const { variables, equations, costs } = program;
  for (const _ of buses) variables.push(fixed(0), fixed(1));
  for (const { buses: members, references } of islands) {
    const [first, ...others] = references;
    if (first === undefined) continue;
    const angle = buses[first]!.vaDeg * RADIANS;
    for (const bus of members) {
      const own = buses[bus]!;
      variables[2 * bus] = { start: start[2 * bus]!, min: -Infinity, max: Infinity };
      const drawn = own.loadMw + (method === 'dc' ? own.shuntMw : 0);
      const p = equations.push({ pivot: 2 * bus, terms: [linear([], [], drawn / baseMva)] }) - 1;
      balances.set(bus, { p });
      if (method === 'dc') continue;
      variables[2 * bus + 1] = { start: start[2 * bus + 1]!, min: own.vmMinPu, max: own.vmMaxPu };
      const q = equations.push({ pivot: 2 * bus + 1, terms: [linear([], [], own.loadMvar / baseMva)] }) - 1;
      balances.set(bus, { p, q });
      const shunt = shuntPowers(own, bus, baseMva);
      if (own.shuntMw !== 0) equations[p]!.terms.push(shunt.p);
      if (own.shuntMvar !== 0) equations[q]!.terms.push(shunt.q);
    }
    // Turning all angles alike changes nothing, so a spring holds the first exactly, and leaves its pivot whole.
    if (others.length === 0) costs.push(polynomial(2 * first, [0, -2 * angle, 1]));
    else for (const bus of references) variables[2 * bus] = fixed(buses[bus]!.vaDeg * RADIANS);
  }
}

function addBranches({ program, balances, flows, limitNames }: Model, network: Network, method: Method): void {
  const { buses, branches, baseMva } = network;
  function limit(term: Term, name: string): void {
    program.limits.push(term);
    limitNames.push(name);
  }
  const isLive = buses.map((_, bus) => Number(balances.has(bus)));
  for (const [index, end] of liveEnds(network, isLive).entries()) {
    const branch = branches[end.branch]!;
    const name = describeBranch(network, end.branch);
    const angles = [2 * end.bus, 2 * end.far];
    const sign = index % 2 === 0 ? 1 : -1;
    const rating = branch.ratingMva / baseMva;
    const balance = balances.get(end.bus)!;
    let powers: { p: Term; q?: Term };
    if (method === 'ac') {
      const { p, q } = endPowers(end);
      powers = { p, q };
      program.equations[balance.q!]!.terms.push(q);
      if (rating < Infinity) limit(sumOfSquares(p, q, 0.5 / rating, -rating / 2), `the rating of ${name}`);
    } else {
      const b = 1 / ((reactance(branch) || branch.r) * branch.tap);
      const shifted = -sign * b * branch.shiftDeg * RADIANS;
      powers = { p: linear(angles, [b, -b], shifted) };
      if (rating < Infinity) limit(linear(angles, [b, -b], shifted - rating), `the rating of ${name}`);
    }
    program.equations[balance.p]!.terms.push(powers.p);
    flows.set(end.branch, [...(flows.get(end.branch) ?? []), powers]);
    const widest = (sign > 0 ? branch.angleMaxDeg : -branch.angleMinDeg) * RADIANS;
    if (widest < Infinity) limit(linear(angles, [1, -1], -widest), `the angle limit of ${name}`);
  }
}

function addGenerators({ program, balances, outputs }: Model, { generators, baseMva }: Network, method: Method): void {
  function output(equation: number, present: number, min: number, max: number): number {
    const start = Number.isFinite(min + max) ? (min + max) / 2 : Math.min(Math.max(present, min), max);
    const variable = program.variables.push({ start: start / baseMva, min: min / baseMva, max: max / baseMva }) - 1;
    program.equations[equation]!.terms.push(linear([variable], [-1]));
    return variable;
  }
  for (const [index, own] of generators.entries()) {
    const balance = balances.get(own.bus);
    if (!own.inService || !balance) continue;
    const p = output(balance.p, own.pMw, own.pMinMw, own.pMaxMw);
    outputs.set(index, {
      p,
      q: method === 'ac' ? output(balance.q!, own.qMvar, own.qMinMvar, own.qMaxMvar) : undefined,
    });
  }
}
