import { rounded } from '../../core/arithmetic.ts';
import type { Write } from '../../core/proposal.ts';
import type { HeldFault } from '../../core/wiring.ts';
import type { LiveSwitch } from '../../grid/network/live.ts';
import { planRestorationJob } from '../../grid/restoration/plan.ts';
import type { RunContext } from '../runtime/agent.ts';
import { basisOf, type Seen } from './observe.ts';
import type { Incident, SavedPlan, State } from './state.ts';

/** Refusals that no waiting will mend. */
const LASTING_RULES = ['allow_list', 'writers', 'manual_change', 'max_writes_per_day'];

export function writeFor({ command, commandIsNumber }: LiveSwitch, close: boolean): Write {
  return { point: command, value: commandIsNumber ? Number(close) : close };
}

/** The switches that the envelope keeps this agent off, each with the reason. */
export function forbidden({ switches }: Seen, { objections }: RunContext<State>): Incident['stuck'] {
  return Object.fromEntries(
    switches.flatMap((own) => {
      const finding = objections([writeFor(own, !own.closed)]).find(({ rule }) => LASTING_RULES.includes(rule));
      return finding ? [[own.name, finding.message]] : [];
    }),
  );
}

export async function makePlan(
  { network, switches }: Seen,
  fault: HeldFault,
  incident: Incident,
  { services, signal }: RunContext<State>,
): Promise<SavedPlan> {
  const indices = new Map(network.buses.map(({ id }, bus) => [id, bus]));
  const buses = (ids: number[]): number[] => ids.flatMap((id) => indices.get(id) ?? []);
  const branches = (has: (own: LiveSwitch) => boolean): number[] => switches.filter(has).map(({ branch }) => branch);
  const isSpent = ({ name, closed }: LiveSwitch): boolean =>
    Object.hasOwn(incident.stuck, name) || (!closed && incident.closed.includes(name));
  const earthed = branches(({ earthSwitch, earthed }) => earthSwitch !== undefined && earthed !== false);
  const outage = {
    network,
    operable: branches((own) => own.closed !== undefined && !isSpent(own)),
    unknown: branches(({ closed }) => closed === undefined),
    faulted: buses(fault.buses),
    barred: [...buses(incident.barred), ...earthed.flatMap((branch) => network.branches[branch]?.to ?? [])],
    kept: buses(incident.kept),
  };
  const plan = await services.compute(planRestorationJob, [outage], { signal });
  const names = new Map(switches.map(({ branch, name }) => [branch, name]));
  return {
    basis: basisOf(switches),
    steps: plan.steps.map(({ branch, ...step }) => ({ switch: names.get(branch) ?? '', ...step })),
    dead_buses: plan.dead.flatMap((bus) => network.buses[bus]?.id ?? []),
    lost_mw: rounded(plan.lostMw, 6),
    exhaustive: plan.isExhaustive,
  };
}
