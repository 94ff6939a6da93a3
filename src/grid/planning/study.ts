// Grows a network's load year by year, as it stands and with each reinforcement.
import { job } from '../../core/job.ts';
import { contingencyAnalysis, type Outage } from '../flow/contingencies.ts';
import { powerFlow } from '../flow/power-flow.ts';
import type { SolvedFlow } from '../flow/result.ts';
import { type Violation, violationsOf } from '../flow/violations.ts';
import { describeBranch, type Network } from '../network/network.ts';

/** Rates are shares a year. `lossHours` at the peak's losses give a year's, and each element is out `outageHours`. */
export type Assumptions = {
  years: number;
  growth: number;
  discount: number;
  lossHours: number;
  lossCostPerMwh: number;
  outageHours: number;
  lostLoadCostPerMwh: number;
  /** Whether an outage that loses load, or breaks a limit, is a violation. */
  needsN1: boolean;
};

/** `network` is the whole of it, once this is built. */
export type Option = { name: string; cost: number; yearlyCost: number; network: Network };

/** A year whose power flow has no solution has no figures. */
type Year = { violation?: string; figures?: { runningCost: number; insecureOutages: number } };

export type Appraisal = {
  name: string;
  buildYear?: number;
  firstViolation?: { year: number; what: string };
  /** Of the last year. These two are absent where a year has no solution. */
  insecureOutages?: number;
  netPresentCost?: number;
};

/** `ranking` has the longest free of violations first, and of those the cheapest. `asItIs` is among them. */
export type Study = { asItIs: Appraisal; ranking: Appraisal[] };

export const AS_IT_IS = 'do nothing';

/** Year 0 is the case itself. An option is built in the year of the first violation, or with none at once. */
export function study(network: Network, options: Option[], assumptions: Assumptions): Study {
  const base = Array.from({ length: assumptions.years + 1 }, (_, year) => yearOf(network, year, assumptions));
  const asItIs = appraise(AS_IT_IS, base, assumptions, () => 0);
  const buildYear = asItIs.firstViolation?.year ?? 0;
  const appraisals = options.map(({ name, cost, yearlyCost, network: built }): Appraisal => {
    const years = base.map((before, year) => (year < buildYear ? before : yearOf(built, year, assumptions)));
    const spent = (year: number): number => (year === buildYear ? cost : 0) + (year >= buildYear ? yearlyCost : 0);
    return { ...appraise(name, years, assumptions, spent), buildYear };
  });
  const lasts = ({ firstViolation }: Appraisal): number => firstViolation?.year ?? base.length;
  const costs = ({ netPresentCost }: Appraisal): number => netPresentCost ?? Number.MAX_VALUE;
  return { asItIs, ranking: [asItIs, ...appraisals].sort((a, b) => lasts(b) - lasts(a) || costs(a) - costs(b)) };
}
export const studyJob = job(import.meta.url, { study });

function appraise(name: string, years: Year[], { discount }: Assumptions, spent: (year: number) => number): Appraisal {
  const year = years.findIndex(({ violation }) => violation);
  const firstViolation = year < 0 ? undefined : { year, what: years[year]!.violation! };
  if (years.some(({ figures }) => !figures)) return { name, firstViolation };
  const netPresentCost = years.reduce(
    (total, { figures }, index) => total + (figures!.runningCost + spent(index)) / (1 + discount) ** index,
    0,
  );
  return { name, firstViolation, netPresentCost, insecureOutages: years.at(-1)!.figures!.insecureOutages };
}

function yearOf(today: Network, year: number, assumptions: Assumptions): Year {
  const factor = (1 + assumptions.growth) ** year;
  // A negative load is generation.
  const buses = today.buses.map((bus) =>
    bus.loadMw < 0 ? bus : { ...bus, loadMw: bus.loadMw * factor, loadMvar: bus.loadMvar * factor },
  );
  const network = { ...today, buses };
  const flow = powerFlow(network);
  if (!flow.converged) return { violation: flow.why };
  const analysis = contingencyAnalysis(network);
  if (!analysis.converged) return { violation: analysis.why };

  const outages = analysis.outages.filter((outage) => !isUpstream(network, outage));
  const insecure = outages.flatMap((outage) => harmOf(network, outage) ?? []);
  const lostMw = outages.reduce((total, { lostLoadMw }) => total + lostLoadMw, 0);
  const { lossHours, lossCostPerMwh, outageHours, lostLoadCostPerMwh, needsN1 } = assumptions;
  const runningCost = flow.lossesMw * lossHours * lossCostPerMwh + lostMw * outageHours * lostLoadCostPerMwh;
  return {
    violation: breachOf(network, flow) ?? (needsN1 ? insecure[0] : undefined),
    figures: { runningCost, insecureOutages: insecure.length },
  };
}

/** A generator at a reference bus stands for the grid above, whose outage no option here could mend. */
function isUpstream({ buses, generators }: Network, { of, index }: Outage): boolean {
  return of === 'generator' && buses[generators[index]!.bus]!.type === 'reference';
}

/** What rounding leaves. */
const DUST_MW = 1e-6;

function breachOf(network: Network, flow: SolvedFlow): string | undefined {
  const [worst] = violationsOf(network, flow);
  if (worst) return describe(network, worst);
  if (flow.unservedMw > DUST_MW) return `${flow.unservedMw.toFixed(2)} MW has no supply`;
  const over = new Map<number, number>();
  for (const [index, { bus, inService, pMaxMw }] of network.generators.entries())
    if (inService) over.set(bus, (over.get(bus) ?? 0) + flow.generators[index]!.pMw - pMaxMw);
  const [bus, mw] = [...over].find(([, own]) => own > DUST_MW) ?? [];
  return mw ? `the supply at bus ${network.buses[bus!]!.id} is ${mw.toFixed(2)} MW short` : undefined;
}

function harmOf(network: Network, outage: Outage): string | undefined {
  const { of, index, failure, lostLoadMw, shortfallMw, violations } = outage;
  const harm =
    failure ??
    (lostLoadMw > DUST_MW ? `${lostLoadMw.toFixed(2)} MW is lost` : undefined) ??
    (violations[0] && describe(network, violations[0])) ??
    (shortfallMw > DUST_MW ? `the supply is ${shortfallMw.toFixed(2)} MW short` : undefined);
  return harm && `without ${of === 'branch' ? describeBranch(network, index) : `generator ${index + 1}`}, ${harm}`;
}

function describe(network: Network, { kind, index, value, limit }: Violation): string {
  if (kind === 'overload') return `${describeBranch(network, index)} carries ${value.toFixed(2)} MVA, over ${limit}`;
  const side = kind === 'undervoltage' ? 'under' : 'over';
  return `bus ${network.buses[index]!.id} is at ${value.toFixed(4)} pu, ${side} ${limit}`;
}
