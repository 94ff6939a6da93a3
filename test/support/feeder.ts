import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { drivers } from '../../drivers/index.ts';
import { parseSite } from '../../src/config/site.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { startDaemon } from '../../src/daemon.ts';
import { tempFolder } from './folder.ts';
import { keptLog } from './site.ts';

const CONFIG = join(import.meta.dirname, '../../config');

/** The real daemon on config/feeder.yaml, as `edit` changes it, on a virtual clock that starts at the day's peak. */
export async function startFeeder(context, edit = () => undefined) {
  const document = { ...parse(readFileSync(join(CONFIG, 'feeder.yaml'), 'utf8')), data_dir: tempFolder(context) };
  edit(document);
  const { lines, log } = keptLog();
  const clock = virtualClock(Date.parse('2027-01-04T18:00:00Z'));
  const daemon = await startDaemon(parseSite(document, { dir: CONFIG, drivers }), { log, clock, simulation: true });
  context.onTestFinished(() => daemon.stop());
  await daemon.settle();
  const { operations } = daemon;
  return {
    daemon,
    operations,
    logged: lines,
    value: (name) => operations.points(`sim.${name}`)[0].value,
    set: (name, value) =>
      operations.command({ writes: [{ point: `sim.${name}`, value }], reason: '' }, { writer: 'operator' }),
    async advance(seconds, stepS = 1) {
      for (let passed = 0; passed < seconds; passed += stepS) {
        clock.advance(1000 * stepS);
        await daemon.settle();
      }
    },
  };
}
