import { join } from 'node:path';
import { exampleFile, findEnergyPlus } from '../../../drivers/energyplus/installation.ts';
import { prepare } from '../../../drivers/energyplus/prepare.ts';
import { SECOND } from '../../../src/core/duration.ts';
import { MAIN } from '../../build.ts';
import { type Row, unmeasured, verdictOf } from '../findings.ts';
import { scratchFolder, timeOf, usageOf } from '../programs.ts';

const MOST_TIMES = 1.5;
const YEAR = { from: '01-01', to: '12-31' };
const goal = { measure: 'A simulated year with `rule`', target: `${MOST_TIMES} times EnergyPlus alone` };

async function timed(args: string[], env?: NodeJS.ProcessEnv): Promise<{ wall: number; cpu: number }> {
  const before = usageOf('self').cpuMs;
  const wallMs = await timeOf(process.execPath, args, env);
  return { wall: wallMs / SECOND, cpu: (usageOf('self').cpuMs - before) / SECOND };
}

/** A first run, with nothing cached, against the same prepared model. */
export const year: Row = async () => {
  const installation = findEnergyPlus();
  if (!installation) return [unmeasured(goal, 'no EnergyPlus; "gridwarden simulate setup" installs it')];
  const [model, weather] = [exampleFile(installation, 'model'), exampleFile(installation, 'weather')];
  const { idf, folder } = await prepare({ installation, model, weather, ...YEAR, folder: scratchFolder() });
  const { library, home } = installation;
  const alone = await timed([
    join(import.meta.dirname, '../energyplus-alone.ts'),
    library,
    home,
    '-w',
    weather,
    '-d',
    folder,
    idf,
  ]);
  const own = await timed(
    [
      MAIN,
      'simulate',
      'run',
      '--from',
      YEAR.from,
      '--to',
      YEAR.to,
      '--controller',
      'rule',
      '--data-dir',
      scratchFolder(),
    ],
    { ENERGYPLUS_HOME: home, GRIDWARDEN_CACHE: scratchFolder() },
  );
  const times = own.wall / alone.wall;
  const figure = `${times.toFixed(2)}: ${own.wall.toFixed(1)} s against ${alone.wall.toFixed(1)}; ${(own.cpu / alone.cpu).toFixed(2)} times the CPU`;
  return [{ ...goal, figure, verdict: verdictOf(times <= MOST_TIMES) }];
};
