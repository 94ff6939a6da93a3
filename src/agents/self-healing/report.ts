import { rounded } from '../../core/arithmetic.ts';
import { listSome } from '../../core/text.ts';
import type { HeldFault } from '../../core/wiring.ts';
import type { Incident, SavedPlan, Step } from './state.ts';

export function describeStep(step: Step): string {
  return `${step.close ? 'close' : 'open'} ${step.switch}`;
}

export function describeFault({ buses }: HeldFault): string {
  return `the fault at bus ${listSome(buses.map(String), 8)}`;
}

/** What is left without supply once the plan is done, and the switches that could not be used. */
export function describeEnd({ dead_buses, lost_mw, exhaustive }: SavedPlan, { stuck }: Incident): string {
  const left = `bus ${listSome(dead_buses.map(String), 8)} (${rounded(lost_mw, 3)} MW) stays without supply`;
  const unusable = Object.entries(stuck).map(([name, why]) => `${name} (${why})`);
  return [
    dead_buses.length > 0 ? left : 'every bus has a supply',
    ...(unusable.length > 0 ? [`it cannot use ${listSome(unusable)}`] : []),
    ...(exhaustive ? [] : ['the search was cut short, so a better plan may exist']),
  ].join('; ');
}
