import type { PointId } from '../../core/point.ts';
import { goodNumber, goodValue } from '../../core/sample.ts';
import { type LiveNetwork, liveNetwork, type SiteNetwork } from '../../grid/network/live.ts';
import { liveBuses } from '../../grid/topology/forest.ts';
import type { RunContext } from '../runtime/agent.ts';
import type { State } from './state.ts';

/** `isLive` is by bus index. */
export type Seen = LiveNetwork & { isLive: boolean[]; memory: Pick<State, 'loads' | 'dead_since'> };

/**
 * The network now. A dead bus's meter shows nothing, so it keeps the load that it last drew. `lastLoads` is brought up
 * to date, and only those of dead buses are saved, to spare the flash.
 */
export function observe(
  site: SiteNetwork,
  { snapshot, state: before }: RunContext<State>,
  lastLoads: Map<PointId, number>,
): Seen {
  const isLive = liveBuses(liveNetwork(site, (point) => goodValue(snapshot, point)).network);
  const loads: State['loads'] = {};
  const meters = site.sensors.filter(({ of, quantity }) => of === 'bus' && quantity !== 'voltage');
  for (const { point, index } of meters) {
    // A meter may fall to zero a poll before its breaker shows as open.
    const load = (isLive[index] && goodNumber(snapshot, point)) || (lastLoads.get(point) ?? before?.loads[point]);
    if (load === undefined) continue;
    lastLoads.set(point, load);
    if (!isLive[index]) loads[point] = load;
  }
  const isMeter = new Set(meters.map(({ point }) => point));
  const live = liveNetwork(site, (point) => (isMeter.has(point) ? lastLoads.get(point) : goodValue(snapshot, point)));
  const dead = site.network.buses.filter((_, bus) => !isLive[bus]);
  const deadSince = dead.map(({ id }) => [id, before?.dead_since[id] ?? snapshot.now.wall]);
  return { ...live, isLive, memory: { loads, dead_since: Object.fromEntries(deadSince) } };
}

/** A letter for each switch: closed, open or unknown, and a capital where it may be earthed. */
export function basisOf(switches: LiveNetwork['switches']): string {
  return switches
    .map(({ closed, earthSwitch, earthed }) => {
      const letter = closed === undefined ? 'u' : closed ? 'c' : 'o';
      return earthSwitch !== undefined && earthed !== false ? letter.toUpperCase() : letter;
    })
    .join('');
}
