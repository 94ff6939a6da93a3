import { userInfo } from 'node:os';
import { type Client, client, NotRunning } from '../api/client.ts';
import { existingSiteFile, locateSite, socketPath } from '../config/location.ts';
import type { Site } from '../config/site.ts';
import { parseDuration } from '../core/duration.ts';
import { InvalidInput, NotFound } from '../core/errors.ts';
import { suggestion } from '../core/suggest.ts';
import type { Tables } from '../store/database.ts';
import type { Page, Range } from '../store/page.ts';
import { endWithReader, localTime, type SiteOptions } from './output.ts';

export { NotRunning };

const ISO_TIME = /\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g;

export type Connection = Client & {
  siteFile: string;
  dataDir: string;
  timezone: string;
  time(iso: string): string;
  /** Puts the times in a message of the daemon's, which are in UTC, into the site's zone. */
  localTimes(message: string): string;
  stream<T>(path: string, body: object, signal: AbortSignal): AsyncGenerator<T>;
};

/** The running daemon of a site, through its control socket. */
export function connect({ config }: SiteOptions): Connection {
  endWithReader();
  const { dataDir, timezone } = locateSite(config);
  const daemon = client(socketPath(dataDir));
  const time = localTime(timezone);
  return {
    ...daemon,
    siteFile: existingSiteFile(config),
    dataDir,
    timezone: timezone ?? 'UTC',
    time,
    localTimes: (message) => message.replace(ISO_TIME, (iso) => (Number.isNaN(Date.parse(iso)) ? iso : time(iso))),
    async *stream<T>(path: string, body: object, signal: AbortSignal) {
      for await (const { result } of await daemon.follow<{ result: T }>(path, body, signal)) yield result;
    },
  };
}

type Stored<Item> = {
  path: string;
  query: { since: string; point?: string; every?: string };
  read(tables: Tables, range: Range): Page<Item>;
  /** Throws for a mistyped name, as the daemon would. It is asked only where the database has nothing under it. */
  checkName(site: Site, tables: Tables): void;
};

/** The pages of something stored that hold anything: from the daemon, or from its database while it is down. */
export async function* pages<Item>(daemon: Connection, stored: Stored<Item>): AsyncGenerator<Item[]> {
  const { path, query, read, checkName } = stored;
  const from = Date.now() - (parseDuration(query.since) ?? 0);
  let readFile: ((range: Range) => Page<Item>) | undefined;
  async function page(after: string | undefined): Promise<Page<Item>> {
    try {
      return readFile ? readFile({ from, after }) : await daemon.get(path, { ...query, after });
    } catch (error) {
      if (!(error instanceof NotRunning)) throw error;
      const { openForReading, reading, tablesOf } = await import('../store/database.ts');
      const db = openForReading(daemon.dataDir);
      const tables = reading(db.name, () => tablesOf(db));
      readFile = (range) => reading(db.name, () => read(tables, range));
      const first = readFile({ from, after });
      const site = first.items.length === 0 && first.next === null && !after && (await validSite(daemon.siteFile));
      if (site) reading(db.name, () => checkName(site, tables));
      return first;
    }
  }
  for (let after: string | null | undefined; after !== null; ) {
    const { items, next }: Page<Item> = await page(after);
    if (items.length > 0) yield items;
    after = next;
  }
}

/** What is stored can be read even while the site file is broken. */
async function validSite(file: string): Promise<Site | undefined> {
  const { loadSite } = await import('../config/site.ts');
  try {
    return loadSite(file).site;
  } catch (error) {
    if (error instanceof InvalidInput) return undefined;
    throw error;
  }
}

export function checkPoint(id: string | undefined, { policy: { points } }: Site): void {
  if (id !== undefined && !points.has(id))
    throw new NotFound(`unknown point "${id}"; ${suggestion(id, points.keys())}`);
}

/** For the audit trail. It gives no authority: the socket's permissions do. */
export function loginName(): string {
  try {
    return process.env.SUDO_USER || userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}
