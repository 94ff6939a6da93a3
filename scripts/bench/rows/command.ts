import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isoTime } from '../../../src/core/clock.ts';
import { MINUTE, SECOND } from '../../../src/core/duration.ts';
import { bareLoop, type Contender, gridwarden } from '../contenders.ts';
import { median, percentile, type Row, verdictOf, whole } from '../findings.ts';
import { TOPIC } from '../load.ts';
import { startTrial } from '../trial.ts';

const WARM_UP_MS = 5 * SECOND;
const FULL_MS = 40 * SECOND;
const MOST_EXTRA_MS = 10;

const daemon = gridwarden({
  site: { mode: 'live', limits: { 'd0.setpoint': { min: 0, max: 1000, fallback: 0, writers: ['scada'] } } },
  firstDevice: { points: { setpoint: { table: 'holding', address: 0, type: 'uint16', writable: true } } },
});

/** From publishing a command to its arrival at a device that is being polled. */
async function latencies(contender: Contender, forMs: number): Promise<number[]> {
  const trial = await startTrial(contender);
  const samples: number[] = [];
  const from = performance.now() + WARM_UP_MS;
  for (let id = 0; performance.now() < from + forMs; id++) {
    // At random, so that commands meet every phase of the polls.
    await sleep(15 + 30 * Math.random());
    const writes = [{ point: 'd0.setpoint', value: 1 + (id % 1000) }];
    const payload = JSON.stringify({ id: `c${id}`, expires: isoTime(Date.now() + MINUTE), writes });
    const written = once(trial.meters.register, 'write', { signal: AbortSignal.timeout(10 * SECOND) });
    const sentAt = performance.now();
    trial.client.publish(`${TOPIC}/command`, payload, { qos: 1 });
    const [writtenAt] = await written;
    if (sentAt >= from) samples.push(writtenAt - sentAt);
  }
  await trial.stop();
  return samples;
}

export const command: Row = async (forMs = FULL_MS) => {
  const own = await latencies(daemon, forMs);
  const bare = await latencies(bareLoop, forMs);
  const [ownMs, bareMs] = [percentile(own, 0.99), percentile(bare, 0.99)];
  const medians = `medians ${median(own).toFixed(1)} and ${median(bare).toFixed(1)}`;
  return [
    {
      measure: 'From an MQTT command to the register, under load',
      target: `p99 within ${MOST_EXTRA_MS} ms of a bare loop that syncs one row`,
      figure: `${ownMs.toFixed(1)} ms against ${bareMs.toFixed(1)}; ${medians}; ${whole(own.length)} commands`,
      verdict: verdictOf(ownMs - bareMs <= MOST_EXTRA_MS, forMs < FULL_MS),
    },
  ];
};
