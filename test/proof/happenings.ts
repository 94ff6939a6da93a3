// All that can befall a site, other than a request.
import { CRASH_STEPS } from './life.ts';
import { plausible } from './requests.ts';
import { SENSORS, siteDocument, VALUES, WRITERS } from './site.ts';
import { filesQuiet } from './timeline.ts';

const OPERATOR = { writer: 'operator' };
const HOUR = 3_600_000;
const anyLimited = ({ random, document }) => random.pick(...Object.keys(document.limits));

/** Each has its weight, against 1000 for a request. */
export const HAPPENINGS = {
  release: [40, release],
  answer: [60, answer],
  sensor: [25, sensor],
  by_hand: [20, byHand],
  device_fault: [25, deviceFault],
  dead_sensor: [8, deadSensor],
  disk_fault: [6, diskFault],
  clock_jump: [3, clockJump],
  halt: [2, halt],
  reload: [3, reload],
  stop: [1, ({ life }) => void (life.isChanging || life.stop())],
  crash: [1, ({ life }) => life.end('crash at rest')],
  doom: [5, ({ life, random }) => Object.assign(life, { crashAt: random.pick(...CRASH_STEPS) })],
};

function release(world) {
  const [point, writer] = [anyLimited(world), world.random.pick(...WRITERS)];
  world.checker.released(point, writer);
  void world.life.operations.release(point, { writer });
}

function answer({ life, random, checker }) {
  const pending = random.pick(...life.gateway.cycle.arbiter.approvals.waiting);
  if (!pending) return;
  const isApproved = random.chance(0.8);
  if (isApproved) checker.approved(pending.id);
  void life.operations.supervision.answer(pending.id, isApproved, OPERATOR);
}

function sensor({ random, devices }) {
  const point = random.pick(...Object.keys(SENSORS), 'earth.closed');
  devices.move(point, SENSORS[point] ? random.pick(...SENSORS[point]) : random.chance(0.4), 'hand');
}

/** A person at the device, who heeds no limit, or a glitch that soon passes. */
function byHand(world) {
  const { random, devices, document } = world;
  const point = anyLimited(world);
  const [limit, before] = [document.limits[point], devices.values[point]];
  const wish = limit.max && random.chance(0.15) ? limit.max + 5 : plausible(random, limit, before);
  const value = typeof wish === 'number' ? Math.round(wish * 10) / 10 : wish;
  if (value === before) return;
  devices.move(point, value, 'hand');
  if (random.chance(0.2)) world.later(4, () => devices.values[point] === value && devices.move(point, before, 'hand'));
}

function deviceFault(world) {
  const { random, devices } = world;
  const device = random.pick(...Object.keys(devices.entries));
  devices.faults.set(device, random.pick('slow', 'slow', 'flaky', 'flaky', 'flaky', 'offline', 'mute'));
  world.later(120, () => devices.faults.delete(device));
}

function deadSensor(world) {
  const point = world.random.pick(...Object.keys(VALUES), ...Object.keys(SENSORS));
  world.devices.deadPoints.add(point);
  world.later(100, () => world.devices.deadPoints.delete(point));
}

function diskFault(world) {
  world.disk.condition = world.random.pick('slow', 'slow', 'full', 'stalled');
  world.later(30, () => Object.assign(world.disk, { condition: 'well' }));
}

function clockJump(world) {
  const { random, time, checker } = world;
  const byMs = random.pick(-1, 1) * random.pick(2000, 60_000, HOUR, 30 * HOUR, 9000 * HOUR);
  time.wallOffset += byMs;
  checker.jumped(byMs);
  world.note('clock jump', () => byMs);
}

async function halt(world) {
  if (world.isHalted) return;
  world.isHalted = true;
  world.checker.halted(true);
  void world.life.operations.supervision.halt(OPERATOR);
  await filesQuiet();
  world.later(30, async function resume() {
    if (!world.life.isUp) return world.later(5, resume);
    world.isHalted = false;
    world.checker.halted(false);
    void world.life.operations.supervision.resume(OPERATOR);
    await filesQuiet();
  });
}

function reload({ life, seed, random }) {
  if (!life.isChanging) void life.reload(siteDocument(seed, random.int(1, 1000)));
}
