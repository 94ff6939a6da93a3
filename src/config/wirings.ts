import type { PointId } from '../core/point.ts';
import type { Problem } from '../core/suggest.ts';
import type { Wiring } from '../core/wiring.ts';
import type { SiteNetwork } from '../grid/network/live.ts';
import type { Limit } from '../safety/limits.ts';
import { type Fault, faultsAt } from './conditions.ts';

type Limits = ReadonlyMap<PointId, Limit>;

/** The networks that have switches, as the envelope guards them. */
export function readWirings(
  networks: ReadonlyMap<string, SiteNetwork>,
  limits: Limits,
  problems: Problem[],
): Map<string, Wiring> {
  const switched = [...networks].filter(([, { switches }]) => switches.length > 0);
  for (const [id, network] of switched) checkLimits(network, limits, faultsAt(['networks', id, 'switches'], problems));
  return new Map(switched.map(([id, network]) => [id, wiringOf(network)]));
}

function wiringOf({ network: { buses, branches }, switches }: SiteNetwork): Wiring {
  const ends = (branch: number): { from: number; to: number } => ({
    from: buses[branches[branch]?.from ?? -1]?.id ?? -1,
    to: buses[branches[branch]?.to ?? -1]?.id ?? -1,
  });
  const switched = new Set(switches.map(({ branch }) => branch));
  return {
    sources: buses.filter(({ type }) => type === 'reference').map(({ id }) => id),
    links: branches.flatMap(({ closed }, branch) => (closed && !switched.has(branch) ? ends(branch) : [])),
    switches: switches.map(({ branch, ...own }) => ({ ...own, ...ends(branch) })),
  };
}

/** No other way to a switch may pass by the rules for closing it. */
function checkLimits({ switches }: SiteNetwork, limits: Limits, fault: Fault): void {
  const owners = new Map<PointId, string>();
  for (const { name, state, command, faultIndicator, earthSwitch } of switches) {
    for (const point of [command, earthSwitch]) {
      if (point !== undefined && limits.get(point)?.kind === 'setpoint')
        fault([name], `the limit of ${point} needs "kind: switch", or the end of a lease would move it`);
    }
    if (state !== command && limits.has(state))
      fault([name, 'state'], `${state} has a limit, but the switch is worked by ${command}; take the limit away`);
    for (const point of new Set([state, command, faultIndicator ?? state])) {
      if (owners.has(point)) fault([name], `${point} is already a point of ${owners.get(point)}`);
      owners.set(point, name);
    }
  }
}
