import type { Halted } from '../api/views.ts';
import { existingSiteFile } from '../config/location.ts';
import { Failure, messageOf } from '../core/errors.ts';
import { isHalted, keepHalted } from '../host/halt-flag.ts';
import { connect, loginName, NotRunning } from './connection.ts';
import { print, printJson, type SiteOptions } from './output.ts';

const PATIENCE_MS = 5000;

export async function halt(options: SiteOptions & { reason?: string }): Promise<void> {
  const daemon = connect(options);
  const { reason = '' } = options;
  // So that the next start is halted, even where the daemon hangs or the site file is broken. The daemon tries too.
  const flagged = keepHalted(daemon.dataDir, true).catch(() => undefined);
  const slow = setTimeout(() => {
    console.error(
      'Still waiting for the daemon, so the fallbacks may NOT be applied yet. If "gridwarden status" gets no answer ' +
        'either, kill the daemon and run "gridwarden halt" again.',
    );
  }, PATIENCE_MS);
  const result = await daemon
    .post<Halted>('/halt', { user: loginName(), reason })
    .finally(() => clearTimeout(slow))
    .catch((error: unknown) => {
      if (error instanceof NotRunning) return flagged.then(() => haltWithoutDaemon(options, reason));
      throw error;
    })
    .catch(async (error: unknown) => {
      await flagged;
      const next = isHalted(daemon.dataDir) ? 'will be halted' : 'will NOT be halted';
      console.error(`The fallbacks may NOT be applied, and the next start ${next}. Mend this, and halt again:`);
      throw error;
    });
  const { owed, unsaved } = result;
  process.exitCode = owed.length > 0 || unsaved ? 1 : 0;
  if (options.json) return printJson(result);
  print(
    `HALTED until "gridwarden resume". ${owed.length > 0 ? 'These fallbacks are STILL OWED:' : 'No fallback is owed.'}`,
  );
  print(...owed.map(({ point, value, obstacle }) => `  ${point} = ${value ?? 'unknown'}: ${obstacle ?? 'under way'}`));
  if (unsaved) print(`A restart would END this halt, because the disk could not record it: ${unsaved}`);
}

export async function resume(options: SiteOptions): Promise<void> {
  const daemon = connect(options);
  const result = await daemon
    .post<Halted>('/resume', { user: loginName() })
    .catch(async (error: unknown): Promise<Halted> => {
      if (!(error instanceof NotRunning)) throw error;
      await keepHalted(daemon.dataDir, false).catch((cause: unknown) => {
        throw new Failure(`the site stays halted: ${messageOf(cause)}`);
      });
      return { halted: false, unsaved: null, owed: [] };
    });
  if (options.json) printJson(result);
  else print('Resumed: the site takes requests again.');
}

/** A daemon with nothing but its devices takes the data folder's lock, and pays what is owed through the same gate. */
async function haltWithoutDaemon(options: SiteOptions, reason: string): Promise<Halted> {
  const [{ loadSite }, { startDaemon }, { createLog, logLevel }, { stopSignal }] = await Promise.all([
    import('../config/site.ts'),
    import('../daemon.ts'),
    import('../host/log.ts'),
    import('../host/signals.ts'),
  ]);
  const { site } = loadSite(existingSiteFile(options.config));
  // Ctrl-C must not cut the fallbacks short.
  void stopSignal();
  process.umask(0o027);
  const log = createLog({ level: logLevel('info'), format: 'text', timezone: site.timezone });
  const policy = { ...site.policy, protections: new Map() };
  // With no broker SCADA hears nothing of this, and keeps its backlog.
  const scada = site.scada && { ...site.scada, brokers: [] };
  const { operations, settle, stop } = await startDaemon(
    { ...site, policy, agents: [], models: {}, scada, http: undefined },
    { log },
  );
  try {
    await settle();
    const result = await operations.supervision.halt({ writer: 'operator', user: loginName() }, reason);
    await stop();
    return { ...result, owed: operations.status().owed };
  } finally {
    await stop();
  }
}
