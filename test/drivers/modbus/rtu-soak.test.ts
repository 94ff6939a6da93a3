import { expect, test, vi } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { openBench } from '../bench.ts';
import { current, settled, startMemoryLine } from './memory-line.ts';
import { framed } from './rtu-server.ts';

vi.mock('../../../drivers/modbus/wire/serial-wire.ts', () => ({ serialWire: () => current.line.wire }));

const SEED = 485;
const TIMEOUT_MS = 300;
/** Longer than a unit's first back-off, which would otherwise hide the late replies by itself. */
const QUIET_MS = 3000;
const ADDRESSES = [0, 200, 400, 600, 800];

/**
 * Polls three units whose five reads all have replies of one length, so that any reply could pass for any other. Each
 * request is answered with a number of its own, and a good value is right only if it is that of its latest request.
 */
async function soak(context, { requests, quiet_period = `${QUIET_MS}ms`, echoes }) {
  const line = startMemoryLine(context);
  let dice = SEED;
  const below = (limit) => {
    dice = (dice * 48_271) % 0x7fff_ffff;
    return dice % limit;
  };
  const noise = (length) => Buffer.from(Array.from({ length }, () => below(256)));
  const lateMs = () => TIMEOUT_MS + 30 + below(QUIET_MS - 30);
  const faults = {
    late: (reply) => [[lateMs(), reply]],
    'late tail': (reply) => [
      [20, reply.subarray(0, 4)],
      [lateMs(), reply.subarray(4)],
    ],
    dropped: () => [],
    truncated: (reply) => [[20, reply.subarray(0, 1 + below(reply.length - 1))]],
    garbled(reply) {
      reply[below(reply.length)] ^= 1 + below(255);
      return [[20, reply]];
    },
    noise: () => [[20, noise(1 + below(40))]],
    'wrong unit': (reply) => [[20, framed(Buffer.of(1 + (reply[0] % 3), 3, 4, ...noise(4)))]],
    'leading noise': (reply) => [[20, Buffer.concat([noise(1 + below(8)), reply])]],
    echoed: (reply, sent) => [
      [2, sent],
      [20, reply],
    ],
  };
  const kinds = Object.values(faults);

  const truth = new Map();
  let sentCount = 0;
  line.respond = ({ unit, address, sent }) => {
    line.requests.length = 0;
    const frame = Buffer.of(unit, 3, 4, 0, 0, 0, 0);
    frame.writeUInt32BE(++sentCount, 3);
    truth.set(`${unit}.p${address}`, sentCount);
    const reply = framed(frame);
    const events = below(10) === 0 ? kinds[below(kinds.length)](reply, sent) : [[5 + below(TIMEOUT_MS - 10), reply]];
    return echoes ? [[1, sent], ...events] : events;
  };

  const points = Object.fromEntries(
    ADDRESSES.map((address) => [`p${address}`, { table: 'holding', address, type: 'uint32' }]),
  );
  const entry = (unit_id) => ({
    serial: { path: '/dev/ttyRS485' },
    unit_id,
    timeout: `${TIMEOUT_MS}ms`,
    quiet_period,
    points,
  });
  const bench = openBench(context, modbusDriver, { 1: entry(1), 2: entry(2), 3: entry(3) });
  const tally = { right: 0, wrong: 0 };
  async function keepPolling(unit) {
    while (sentCount < requests) {
      await bench[unit].poll();
      const { values } = bench[unit].readings.pop();
      for (const [name, value] of Object.entries(values))
        tally[value === truth.get(`${unit}.${name}`) ? 'right' : 'wrong']++;
      if (Object.keys(values).length === 0) await new Promise((resolve) => setTimeout(resolve, 500));
    }
  }
  await settled(Promise.all([1, 2, 3].map(keepPolling)));
  context.annotate(`${sentCount} requests: ${tally.right} right values, ${tally.wrong} wrong`);
  return tally;
}

test('100,000 requests through a faulty bus give no wrong value marked good', async (context) => {
  const { right, wrong } = await soak(context, { requests: 100_000 });
  expect(wrong).toBe(0);
  expect(right).toBeGreaterThan(90_000);
});

test('nor do they behind an adapter that echoes every request', async (context) => {
  const { right, wrong } = await soak(context, { requests: 10_000, echoes: true });
  expect(wrong).toBe(0);
  expect(right).toBeGreaterThan(9000);
});

test('the same bus gives wrong values once the quiet period is too short for its late replies', async (context) => {
  const { wrong } = await soak(context, { requests: 20_000, quiet_period: '10ms' });
  expect(wrong).toBeGreaterThan(10);
});
