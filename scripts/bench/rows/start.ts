// The contenders take turns, and each figure is a median.
import { MAIN } from '../../build.ts';
import { type Contender, gridwarden, nodeRed, siteFileIn, telegraf } from '../contenders.ts';
import { median, peerLine, type Row, unmeasured, verdictOf, whole } from '../findings.ts';
import { timeOf } from '../programs.ts';
import { startTrial } from '../trial.ts';

const STARTS = 5;
const LOOKS = 31;
const MOST_OF_NODE_RED = 0.5;
const MOST_OF_NODE = 3;

async function startMs(contender: Contender | undefined): Promise<number[]> {
  if (!contender) return [];
  const trial = await startTrial(contender);
  await trial.stop();
  return [trial.startMs];
}

export const start: Row = async () => {
  const [own, red, tele]: [number[], number[], number[]] = [[], [], []];
  while (own.length < STARTS) {
    own.push(...(await startMs(gridwarden())));
    red.push(...(await startMs(nodeRed())));
    tele.push(...(await startMs(telegraf('memory'))));
  }
  const goal = { measure: 'From the start to the first published value', target: "half of Node-RED's time" };
  const peers = tele.length > 0 ? [peerLine('The same start of Telegraf', `${whole(median(tele))} ms`)] : [];
  if (red.length === 0) return [unmeasured(goal, `${whole(median(own))} ms; no node-red on PATH`), ...peers];
  const share = median(own) / median(red);
  const figure = `${share.toFixed(2)}: ${whole(median(own))} ms against ${whole(median(red))}`;
  return [{ ...goal, figure, verdict: verdictOf(share <= MOST_OF_NODE_RED) }, ...peers];
};

export const status: Row = async () => {
  const trial = await startTrial(gridwarden());
  const [own, bare]: [number[], number[]] = [[], []];
  while (own.length < LOOKS) {
    own.push(await timeOf(process.execPath, [MAIN, 'status', '--config', siteFileIn(trial.folder)]));
    bare.push(await timeOf(process.execPath, ['-e', '0']));
  }
  await trial.stop();
  const times = median(own) / median(bare);
  return [
    {
      measure: '`gridwarden status`, under load',
      target: `${MOST_OF_NODE} times \`node -e 0\``,
      figure: `${times.toFixed(2)}: ${whole(median(own))} ms against ${whole(median(bare))}`,
      verdict: verdictOf(times <= MOST_OF_NODE),
    },
  ];
};
