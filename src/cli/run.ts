import type { Status } from '../api/views.ts';
import { existingSiteFile, isListedTimezone } from '../config/location.ts';
import { loadSite, type Site } from '../config/site.ts';
import type { Log } from '../core/log.ts';
import { plural } from '../core/text.ts';
import { startDaemon } from '../daemon.ts';
import { packageVersion } from '../host/folders.ts';
import { createLog, logLevel } from '../host/log.ts';
import { stopSignal } from '../host/signals.ts';
import { reportToSystemd } from '../host/systemd.ts';
import type { SiteOptions } from './output.ts';

export async function run({ config, json }: SiteOptions): Promise<void> {
  const file = existingSiteFile(config);
  const { site, warnings } = loadSite(file);
  // So that the log needs no locale.
  if (isListedTimezone(site.timezone)) process.env.TZ = site.timezone;
  const logFor = ({ log: { level, format }, timezone }: Site): Log =>
    createLog({ level: logLevel(level), format: json ? 'json' : format, timezone });
  const log = logFor(site);
  for (const warning of warnings) log.warn(warning);
  // History and the audit trail are for the daemon's user and group alone.
  process.umask(0o027);

  const starting = startDaemon(site, {
    log,
    reread: () => loadSite(file),
    onReloaded: (next) => Object.assign(log, logFor(next)),
  });
  // The daemon logs a reload that it refuses.
  const stopped = stopSignal(() =>
    starting.then(({ operations }) => operations.reload({ writer: 'signal' })).catch(() => undefined),
  );
  const daemon = await starting;
  const mode = site.policy.mode === 'live' ? 'live mode' : 'shadow mode, so nothing is written';
  const size = `${plural(site.devices.size, 'device')}, ${plural(site.policy.points.size, 'point')}`;
  const http = daemon.httpAddress ? `; ${daemon.httpAddress}/${site.http?.dashboard ? 'dashboard' : 'health'}` : '';
  log.info(`gridwarden ${packageVersion()} runs ${site.id} in ${mode}: ${size}; process ${process.pid}${http}`);
  const systemd = await reportToSystemd(
    { summary: () => summary(daemon.operations.status()), hasMoved: daemon.hasMoved },
    log,
  );

  log.info(`stopping on ${await stopped}`);
  await Promise.all([daemon.stop(), systemd.stopping()]);
  log.info('stopped');
}

function summary({ mode, devices, leases, health }: Status): string {
  const up = devices.filter(({ state }) => state === 'up').length;
  const problem = 'problems' in health ? `: ${health.problems[0]}` : '';
  return `${mode} mode, ${up} of ${plural(devices.length, 'device')} up, ${plural(leases.length, 'lease')}, ${health.status}${problem}`;
}
