import { cpSync } from 'node:fs';
import { parseSite } from '../../src/config/site.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { parseDuration } from '../../src/core/duration.ts';
import { LOG_LEVELS } from '../../src/core/log.ts';
import { startDaemon } from '../../src/daemon.ts';
import { tempFolder } from './folder.ts';
import { fakePlant } from './plant.ts';

export const VALUES = { 'lobby.temperature': 19, 'lobby.setpoint': 20, 'lobby.cooling': 26, 'lobby.fan': false };
/** A Monday. */
const START = Date.parse('2027-01-04T10:00:00Z');

export function keptLog() {
  const lines = [];
  return {
    lines,
    log: Object.fromEntries(LOG_LEVELS.map((level) => [level, (text) => lines.push(`${level} ${text}`)])),
  };
}

/** The real daemon, with its real store, on a virtual clock and fake devices. `more` holds further site-file keys. */
export async function startSite(context, limits, { values = VALUES, start = START, drivers, ...more } = {}) {
  const plant = fakePlant(values);
  const { lines, log } = keptLog();
  let clock = virtualClock(start);
  let daemon;

  let edits = {};
  function read() {
    const document = {
      site: { id: 'test' },
      mode: 'live',
      data_dir: site.dataDir,
      devices: plant.devices,
      limits,
      ...more,
      ...edits,
    };
    return { site: parseSite(document, { dir: '/', drivers: { fake: plant.driver, ...drivers } }), warnings: [] };
  }

  async function boot(changes = {}) {
    edits = changes;
    daemon = await startDaemon(read().site, { log, clock, simulation: true, reread: read });
    Object.assign(site, { daemon, operations: daemon.operations, clock });
    await daemon.settle();
  }

  const ask = (writes, { writer = 'operator', for: hold, ...rest } = {}) =>
    daemon.operations.command(
      {
        writes: Object.entries(writes).map(([point, value]) => ({ point, value })),
        for: hold && parseDuration(hold),
        reason: '',
        ...rest,
      },
      { writer },
    );

  const site = {
    plant,
    logged: lines,
    dataDir: tempFolder(context),
    ask,
    set: (point, value, options) => ask({ [point]: value }, options),
    release: (point, writer = 'operator') => daemon.operations.release(point, { writer }),
    audit: async (point) => (await daemon.operations.audit(point, { since: parseDuration('365d') })).items,
    async advance(time = '1s') {
      clock.advance(parseDuration(time));
      await daemon.settle();
    },
    async reload(changes = {}) {
      edits = changes;
      const result = await daemon.operations.reload({ writer: 'operator' });
      await daemon.settle();
      return result;
    },
    /** A clean stop, and a start with a new monotonic clock. */
    async restart(changes) {
      await daemon.stop();
      clock = virtualClock(clock.now().wall);
      await boot(changes);
    },
    /** The disk as it stands now, for `crash`. */
    copyDisk() {
      const copy = tempFolder(context);
      cpSync(site.dataDir, copy, { recursive: true });
      return copy;
    },
    /** A start from what the disk held, with nothing done in between. */
    async crash(changes, disk = site.copyDisk()) {
      const { values, writes } = structuredClone({ values: plant.values, writes: plant.writes });
      await daemon.stop();
      Object.assign(plant, { values, writes });
      site.dataDir = disk;
      clock = virtualClock(clock.now().wall);
      await boot(changes);
    },
  };
  await boot();
  context.onTestFinished(() => daemon.stop());
  return site;
}

export const rules = ({ findings }) => findings.map(({ rule }) => rule);
