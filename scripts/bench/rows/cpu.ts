// All contenders run side by side, so that each meets the same machine.
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../src/core/duration.ts';
import { bareLoop, gridwarden, nodeRed, telegraf } from '../contenders.ts';
import { type Finding, peerLine, type Row, unmeasured, verdictOf, whole } from '../findings.ts';
import { costOf, deliveryOf, isWhole, type Stretch, startTrial, type Trial, watch } from '../trial.ts';

const WARM_UP_MS = 30 * SECOND;
const FULL_MS = 60 * SECOND;
const SHARES = { memory: 0.6, disk: 0.3 };

export const cpu: Row = async (forMs = FULL_MS) => {
  const contenders = [gridwarden(), telegraf('memory'), telegraf('disk'), nodeRed(), bareLoop];
  const trials: (Trial | undefined)[] = [];
  for (const contender of contenders) trials.push(contender && (await startTrial(contender)));
  await sleep(Math.min(WARM_UP_MS, forMs));
  const ends = trials.map((trial) => trial && watch(trial));
  await sleep(forMs);
  const stretches = await Promise.all(ends.map((end) => end?.()));
  await Promise.all(trials.map((trial) => trial?.stop()));

  const [own, memory, disk] = stretches as [Stretch, Stretch?, Stretch?];
  const peers = stretches.slice(1).flatMap((stretch, index) => {
    const name = trials[index + 1]?.name;
    return stretch ? [peerLine(`The same load on ${name}`, summary(stretch))] : [];
  });
  console.error(`gridwarden: ${summary(own)}`);
  const measure = 'CPU for 1,000 values';
  return [
    againstTelegraf(measure, 'memory', own, memory, forMs < FULL_MS),
    againstTelegraf(measure, 'disk', own, disk, forMs < FULL_MS),
    ...peers,
  ];
};

export function againstTelegraf(
  measure: string,
  buffer: keyof typeof SHARES,
  own: Stretch,
  peer: Stretch | undefined,
  isShort: boolean,
): Finding {
  const goal = { measure, target: `${SHARES[buffer]} of Telegraf's with its ${buffer} buffer` };
  const figure = `${costOf(own).toFixed(2)} ms`;
  if (!peer) return unmeasured(goal, `${figure}; no telegraf on PATH`);
  if (peer.values <= 0) return unmeasured(goal, `${figure}; Telegraf delivered nothing`);
  const share = costOf(own) / costOf(peer);
  return {
    ...goal,
    figure: `${share.toFixed(2)}: ${figure} against ${costOf(peer).toFixed(2)}; ${deliveryOf(own)}`,
    verdict: verdictOf(share <= SHARES[buffer] && isWhole(own), isShort),
  };
}

function summary(stretch: Stretch): string {
  const written = `${whole(stretch.writtenBytes / stretch.values)} B written for a value`;
  return `${costOf(stretch).toFixed(2)} ms, ${whole(stretch.residentMiB)} MiB, ${written}; ${deliveryOf(stretch)}`;
}
