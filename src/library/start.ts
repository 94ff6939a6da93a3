import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { existingSiteFile } from '../config/location.ts';
import type { LoadedSite } from '../config/site.ts';
import { Failure } from '../core/errors.ts';
import type { Language } from '../core/events.ts';
import type { LogLevel } from '../core/log.ts';
import type { Tool as DaemonTool } from '../tools/tool.ts';
import { type ConnectOptions, connectTo, type Site } from './connect.ts';
import type { Tool } from './definitions.ts';
import { readings } from './perform.ts';

export type DaemonOptions = ConnectOptions & {
  /** These join the built-in ones, for the site file's agents, `tool call` and the API. */
  tools?: Tool[];
  /** How much goes to standard error. */
  log?: LogLevel;
};

export type RuntimeOptions = Omit<DaemonOptions, 'config'> & {
  /** Where state and memories are kept. Without it they last until `close`. */
  dataDir?: string;
  language?: Language;
  /** As `models` in a site file. */
  models?: Record<string, object>;
};

/** Starts the daemon of a site in this process. `close` applies the fallbacks, so call it on SIGTERM and SIGINT. */
export async function startDaemon(options: DaemonOptions = {}): Promise<Site> {
  const file = resolve(existingSiteFile(options.config));
  const { loadSite } = await import('../config/site.ts');
  return start(() => loadSite(file), options);
}

/** Starts the runtime alone, with no site file and no device. */
export async function startRuntime({ dataDir, language, models, ...options }: RuntimeOptions = {}): Promise<Site> {
  const { parseSite } = await import('../config/site.ts');
  const folder = dataDir ?? mkdtempSync(join(tmpdir(), 'gridwarden-'));
  const document = { site: { id: 'runtime', language }, data_dir: folder, models, log: { level: 'warn' } };
  const read = (): LoadedSite => ({ site: parseSite(document, { dir: '.', drivers: {} }), warnings: [] });
  return start(read, options, () => dataDir ?? rmSync(folder, { recursive: true, force: true }));
}

async function start(read: () => LoadedSite, options: DaemonOptions, tidy?: () => unknown): Promise<Site> {
  const [{ startDaemon: boot }, { createLog, logLevel }] = [
    await import('../daemon.ts'),
    await import('../host/log.ts'),
  ];
  let daemon: Awaited<ReturnType<typeof boot>> | undefined;
  const stop = async (): Promise<void> => {
    await daemon?.stop();
    tidy?.();
  };
  try {
    const { site, warnings } = read();
    const log = createLog({ ...site.log, level: options.log ?? logLevel(site.log.level), timezone: site.timezone });
    const { tools = [] } = options;
    const isMet = (warning: string): boolean => tools.some(({ name }) => warning.includes(`"${name}" is no built-in`));
    for (const warning of warnings) if (!isMet(warning)) log.warn(warning);
    daemon = await boot(site, { log, reread: read, tools: tools.map(forDaemon) });
    const connection = await connectTo(site.dataDir, options);
    return { ...connection, close: () => connection.close().finally(stop) };
  } catch (error) {
    await stop();
    throw error;
  }
}

function forDaemon(tool: Tool): DaemonTool {
  return {
    ...tool,
    run(input, { site, signal }) {
      const read = readings((point) => {
        const found = site?.points(point).find(({ id }) => id === point);
        if (!found) throw new Failure(`"${point}" is no point`);
        return found.value ?? undefined;
      });
      return tool.run(input, { ...read, signal });
    },
  };
}
