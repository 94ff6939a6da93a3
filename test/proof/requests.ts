import { unlessDisk } from './disk.ts';
import { AGENT, VALUES, WRITERS } from './site.ts';

const NONSENSE = [Number.NaN, Infinity, -Infinity, null, undefined, '', 'warm', true, 1, -0.04, 1e308, -1e9, [21], {}];
const NO_SUCH = ['tank.spare', 'room.temperature', 'room.nothing', '__proto__', 'constructor', '*', ''];
const TOGETHER = [
  ['room.heating', 'chiller.cooling'],
  ['left.current', 'right.current'],
  ['bay.disconnector', 'bay.breaker'],
];
const HOLDS_MS = [undefined, 1000, 5000, 30_000, 30_000, 120_000, 600_000, 1_800_000];
/** No lease outlasts this. */
export const LONGEST_HOLD_MS = 3 * 3_600_000;

/** A value that the point's limit is likely to allow, or to refuse by a hair. */
export function plausible(random, limit, current) {
  if (typeof current === 'boolean') return random.chance(0.85) ? !current : current;
  if (limit.values) return random.pick(...limit.values, ...limit.values, typeof current === 'string' ? 'cool' : 1.5);
  const { min, max, max_step: step = max - min } = limit;
  if (random.chance(0.12)) return random.pick(min, max, min - 0.1, max + 0.1, max + 0.04, current, current);
  if (random.chance(0.1)) return current + random.pick(-1, 1) * (step + random.pick(0, 0.04, 0.1, step));
  const [low, high] = [Math.max(min, current - step), Math.min(max, current + step)];
  return low + random.next() * (high - low);
}

/** Mostly legal, since a refused request proves little. */
export function randomRequest({ random, document: { limits }, devices }) {
  const anyPoint = () => random.pick(...Object.keys(limits));
  const points = {
    one: () => [anyPoint()],
    partners: () => random.pick(...TOGETHER),
    any: () => [anyPoint(), anyPoint(), anyPoint()],
  }[random.weighted({ one: 80, partners: 16, any: 4 })]();
  const writes = points.map((point) => ({ point, value: plausible(random, limits[point], devices.values[point]) }));
  if (random.chance(0.04)) writes[0].value = random.pick(...NONSENSE);
  if (random.chance(0.02)) writes.push({ point: random.pick(...NO_SUCH), value: VALUES['tank.spare'] + 1 });
  return {
    writer: random.chance(0.02) ? random.pick('agent:stranger', 'api:comfort') : random.pick(...WRITERS),
    writes: random.chance(0.5) ? writes : writes.reverse(),
    holdMs: random.chance(0.03) ? LONGEST_HOLD_MS : random.pick(...HOLDS_MS),
    isRamp: random.chance(0.05),
  };
}

/** Sends one request, by the door that its writer would use. */
export function sendRequest(world) {
  const { random, life, recent } = world;
  const fresh = { ...randomRequest(world), id: `request-${world.counts.proposals}` };
  const earlier = random.chance(0.03) && random.pick(...recent);
  const request = earlier ? random.pick(earlier, { ...fresh, id: earlier.id }) : fresh;
  const { id, writer, writes, holdMs, isRamp } = request;
  if (writer === AGENT && !earlier) {
    const staleAt = life.gateway.cycle.ledger.situation().snapshot.now.mono + (random.chance(0.05) ? -1 : 60_000);
    void life.gateway.plant.submit({ ...request, staleAt, reason: '' });
    return;
  }
  if (recent.push(request) > 20) recent.shift();
  if (earlier) world.note('repeated id');
  world.asked(request);
  life.operations.command({ id, writes, for: holdMs, ramp: isRamp, reason: '' }, { writer }).catch(unlessDisk);
}
