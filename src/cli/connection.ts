import { userInfo } from 'node:os';
import { type Client, client, NotRunning } from '../api/client.ts';
import { locateSite, socketPath } from '../config/location.ts';
import { parseDuration } from '../core/duration.ts';
import type { Tables } from '../store/database.ts';
import type { Page, Range } from '../store/page.ts';
import { endWithReader, localTime, type SiteOptions } from './output.ts';

export { NotRunning };

export type Connection = Client & {
  dataDir: string;
  timezone: string;
  time(iso: string): string;
  stream<T>(path: string, body: object, signal: AbortSignal): AsyncGenerator<T>;
};

/** The running daemon of a site, through its control socket. */
export function connect({ config }: SiteOptions): Connection {
  endWithReader();
  const { dataDir, timezone } = locateSite(config);
  const daemon = client(socketPath(dataDir));
  return {
    ...daemon,
    dataDir,
    timezone: timezone ?? 'UTC',
    time: localTime(timezone),
    async *stream<T>(path: string, body: object, signal: AbortSignal) {
      for await (const { result } of await daemon.follow<{ result: T }>(path, body, signal)) yield result;
    },
  };
}

type Stored<Item> = {
  path: string;
  query: { since: string; point?: string; every?: string };
  read(tables: Tables, range: Range): Page<Item>;
};

/** The pages of something stored that hold anything: from the daemon, or from its database while it is down. */
export async function* pages<Item>(daemon: Connection, { path, query, read }: Stored<Item>): AsyncGenerator<Item[]> {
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
      return page(after);
    }
  }
  for (let after: string | null | undefined; after !== null; ) {
    const { items, next }: Page<Item> = await page(after);
    if (items.length > 0) yield items;
    after = next;
  }
}

/** For the audit trail. It gives no authority: the socket's permissions do. */
export function loginName(): string {
  try {
    return process.env.SUDO_USER || userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}
