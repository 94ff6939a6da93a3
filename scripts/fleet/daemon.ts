// The ordinary daemon as a child process, labelled simulated, on its parent's clock.
import { once } from 'node:events';
import { loadSite } from '../../src/config/site.ts';
import { isoTime, virtualClock } from '../../src/core/clock.ts';
import { startDaemon } from '../../src/daemon.ts';
import { fastClock } from '../../src/host/clock.ts';
import { createLog } from '../../src/host/log.ts';

/** Move the clock by so many milliseconds, or do the work that is due. */
export type Order = number | 'settle';

const [file = '', ...numbers] = process.argv.slice(2);
const [wall = 0, epoch = 0, speed = 0] = numbers.map(Number);
const stepped = virtualClock(wall);
const clock = speed > 0 ? fastClock(wall + (Date.now() - epoch) * speed, speed) : stepped;
const log = createLog({ level: 'info', format: 'text', timezone: 'UTC', clock });
process.once('disconnect', () => process.exit());
const { site } = loadSite(file);
const daemon = await startDaemon(site, { log, clock, simulated: true, stepped: speed === 0 });

// `settle` waits for polls, but the lab's thermostat reports by itself, once a minute.
const isLabBehind = (): boolean =>
  site.devices.has('lab') && daemon.operations.point('lab.temperature').time !== isoTime(clock.now().wall);
process.on('message', async (order: Order) => {
  if (order === 'settle') {
    while (isLabBehind()) await once(daemon.events, 'reading');
    await daemon.settle();
  } else stepped.advance(order);
  process.send?.('done');
});
process.send?.('started');
