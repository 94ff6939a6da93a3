import { existsSync } from 'node:fs';
import { siteFilePath } from '../config/location.ts';
import { DAY } from '../core/duration.ts';
import { stopSignal } from '../host/signals.ts';
import type { Probes } from '../lifecycle/fieldbus.ts';
import { connect, NotRunning } from './connection.ts';
import { endWithReader, type SiteOptions } from './output.ts';

/**
 * Runs a driver's probe: in the site's daemon where one runs, since it owns the ports, and otherwise here. It needs no
 * site file unless the request names something in one. Ctrl-C, or the end of `forMs`, ends the results quietly.
 */
export async function* probe<Result>(
  driver: string,
  request: object,
  options: SiteOptions,
  forMs?: number,
): AsyncGenerator<Result> {
  endWithReader();
  const stopped = new AbortController();
  void stopSignal().then(() => stopped.abort());
  // Nothing else may hold the process up while a probe waits.
  const alive = forMs === undefined ? setInterval(() => undefined, DAY) : setTimeout(() => stopped.abort(), forMs);
  try {
    if (hasSiteFile(options)) {
      try {
        return yield* connect(options).stream<Result>(`/drivers/${driver}/probe`, request, stopped.signal);
      } catch (error) {
        if (!(error instanceof NotRunning)) throw error;
      }
    }
    yield* (await directProbes(options)).probe(driver, request, stopped.signal) as AsyncIterable<Result>;
  } catch (error) {
    if (!stopped.signal.aborted) throw error;
  } finally {
    clearTimeout(alive);
    stopped.abort();
  }
}

export function hasSiteFile({ config }: SiteOptions): boolean {
  return config !== undefined || existsSync(siteFilePath(config));
}

/** With no daemon, the command has the drivers to itself. It opens no device, so it cannot write. */
async function directProbes(options: SiteOptions): Promise<Probes> {
  const [{ Fieldbus }, { loadSite }] = await Promise.all([
    import('../lifecycle/fieldbus.ts'),
    import('../config/site.ts'),
  ]);
  const site = hasSiteFile(options) ? loadSite(siteFilePath(options.config)).site : { devices: new Map(), brokers: {} };
  return new Fieldbus(() => site);
}
