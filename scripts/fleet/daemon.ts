// The ordinary daemon as a child process, labelled simulated, on its parent's clock.
import { loadSite } from '../../src/config/site.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { startDaemon } from '../../src/daemon.ts';
import { fastClock } from '../../src/host/clock.ts';
import { createLog } from '../../src/host/log.ts';

const [file = '', ...numbers] = process.argv.slice(2);
const [wall = 0, epoch = 0, speed = 0] = numbers.map(Number);
const stepped = virtualClock(wall);
const clock = speed > 0 ? fastClock(wall + (Date.now() - epoch) * speed, speed) : stepped;
const log = createLog({ level: 'info', format: 'text', timezone: 'UTC', clock });
process.once('disconnect', () => process.exit());
const daemon = await startDaemon(loadSite(file).site, { log, clock, simulated: true });
process.on('message', async (ms) => {
  stepped.advance(Number(ms));
  await daemon.settle();
  process.send?.('settled');
});
process.send?.('started');
