// Half an hour of the standard load: memory, bytes written, and CPU with compaction.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { client } from '../../../src/api/client.ts';
import { socketPath } from '../../../src/config/location.ts';
import { formatDuration, MINUTE } from '../../../src/core/duration.ts';
import { compacting, gridwarden, telegraf } from '../contenders.ts';
import { type Finding, median, type Row, unmeasured, verdictOf, whole } from '../findings.ts';
import { compactRest } from '../playback.ts';
import { usageOf } from '../programs.ts';
import { deliveryOf, isWhole, type Stretch, startTrial, type Trial, watch } from '../trial.ts';
import { againstTelegraf } from './cpu.ts';

const FULL_MS = 30 * MINUTE;
const MOST_MIB = 130;
const MOST_RISE_MIB = 5;
const MOST_BYTES = 20;
const PARTS = 6;
const SAMPLES_PER_PART = 20;

/** `levels` has the median memory in each part of the time. */
type Course = Stretch & { levels: number[] };

async function follow(trial: Trial, forMs: number, look?: () => Promise<unknown>): Promise<Course> {
  const end = watch(trial);
  const levels: number[] = [];
  while (levels.length < PARTS) {
    const samples: number[] = [];
    while (samples.length < SAMPLES_PER_PART) {
      await sleep(forMs / PARTS / SAMPLES_PER_PART);
      samples.push(trial.program.usage().residentMiB);
    }
    levels.push(median(samples));
    await look?.();
  }
  return { ...(await end()), levels };
}

/** So that the memory is that of a daemon which somebody looks at. */
function askStatus({ folder }: Trial): Promise<unknown> {
  return client(socketPath(join(folder, 'data'))).get('/status');
}

export const soak: Row = async (forMs = FULL_MS) => {
  const peer = telegraf('memory');
  const peerTrial = peer && (await startTrial(peer));
  const trial = await startTrial(gridwarden());
  const crowded = await startTrial(compacting(20));
  const [own, full, peers] = await Promise.all([
    follow(trial, forMs, () => askStatus(trial)),
    follow(crowded, forMs, () => askStatus(crowded)),
    peerTrial && follow(peerTrial, forMs),
  ]);
  await Promise.all([crowded.stop(), peerTrial?.stop()]);

  // This process inherits the count of a child that has ended, so the last checkpoint is in it.
  const before = usageOf('self');
  await trial.program.stop();
  const stopped = usageOf('self');
  compactRest(join(trial.folder, 'data'));
  const after = usageOf('self');
  await trial.stop();

  const isShort = forMs < FULL_MS;
  const compacted = { ...own, cpuMs: own.cpuMs + after.cpuMs - stopped.cpuMs };
  return [
    againstTelegraf(
      `CPU for 1,000 values over ${formatDuration(forMs)}, all compacted`,
      'memory',
      compacted,
      peers,
      isShort,
    ),
    memory('Memory', own, forMs),
    memory('Memory, while it compacts and prunes a store of 20 MB', full, forMs),
    disk((after.writtenBytes - before.writtenBytes) / trial.subscriber.values, isShort),
  ];
};

/** The first part is left out of the rise, since the compiler is still warming up in it. */
function memory(measure: string, { levels, ...own }: Course, forMs: number): Finding {
  const rise = (levels.at(-1) ?? Number.NaN) - (levels[1] ?? Number.NaN);
  const course = `${levels.map(whole).join(', ')} in each ${formatDuration(forMs / PARTS)}`;
  return {
    measure,
    target: `${MOST_MIB} MiB, and flat over 30m`,
    figure: `${whole(own.peakMiB)} MiB at the peak; ${course}; ${deliveryOf(own)}`,
    verdict: verdictOf(own.peakMiB <= MOST_MIB && rise <= MOST_RISE_MIB && isWhole(own), forMs < FULL_MS),
  };
}

function disk(bytes: number, isShort: boolean): Finding {
  const goal = { measure: 'Written to disk for a value, with checkpoints and compaction', target: `${MOST_BYTES} B` };
  if (!(bytes > 0)) return unmeasured(goal, 'the kernel counted no writes; point $TMPDIR at a disk');
  return { ...goal, figure: `${bytes.toFixed(1)} B`, verdict: verdictOf(bytes <= MOST_BYTES, isShort) };
}
