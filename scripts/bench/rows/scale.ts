import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../src/core/duration.ts';
import { compacting } from '../contenders.ts';
import { type Row, verdictOf, whole } from '../findings.ts';
import { DEVICES } from '../load.ts';
import { costOf, deliveryOf, isWhole, startTrial, watch } from '../trial.ts';

const WARM_UP_MS = 30 * SECOND;
const FULL_MS = 120 * SECOND;
const MOST_MIB = 200;

/** Ten times the standard load, beside a daemon with the standard one. */
export const scale: Row = async (forMs = FULL_MS) => {
  const small = await startTrial(compacting(10));
  const large = await startTrial(compacting(100), 10 * DEVICES);
  await sleep(Math.min(WARM_UP_MS, forMs));
  const [endSmall, endLarge] = [watch(small), watch(large)];
  await sleep(forMs);
  const [standard, own] = await Promise.all([endSmall(), endLarge()]);
  await Promise.all([small.stop(), large.stop()]);

  const share = costOf(own) / costOf(standard);
  const memory = `${whole(own.peakMiB)} MiB at the peak and ${whole(own.residentMiB)} at the end`;
  return [
    {
      measure: '1,000 devices, 50,000 values/s',
      target: `all delivered, at no more CPU for a value, in ${MOST_MIB} MiB`,
      figure: `${deliveryOf(own)}; ${share.toFixed(2)} of the CPU; ${memory}`,
      verdict: verdictOf(isWhole(own) && share <= 1 && own.peakMiB <= MOST_MIB, forMs < FULL_MS),
    },
  ];
};
