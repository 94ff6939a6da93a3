import { type IncomingMessage, request } from 'node:http';
import { userInfo } from 'node:os';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { locateSite, socketPath } from '../config/location.ts';
import { parseDuration } from '../core/duration.ts';
import { Failure, InvalidInput } from '../core/errors.ts';
import type { Tables } from '../store/database.ts';
import type { Page, Range } from '../store/page.ts';
import { endWithReader, localTime, type SiteOptions } from './output.ts';

/** A look is answered at once. A write is not: it waits for as long as its device may take to confirm. */
const LOOK_TIMEOUT_MS = 20_000;

export class NotRunning extends Failure {}

export type Connection = {
  dataDir: string;
  timezone: string;
  time(iso: string): string;
  get<T>(path: string, query?: Record<string, string | undefined>): Promise<T>;
  post<T>(path: string, body: object): Promise<T>;
  delete<T>(path: string, body: object): Promise<T>;
  stream<T>(path: string, body: object, signal: AbortSignal): AsyncGenerator<T>;
};

/** The running daemon of a site, through its control socket. */
export function connect({ config }: SiteOptions): Connection {
  endWithReader();
  const { dataDir, timezone } = locateSite(config);
  return {
    dataDir,
    timezone: timezone ?? 'UTC',
    time: localTime(timezone),
    get(path, query = {}) {
      const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
      return call(socketPath(dataDir), `${path}?${new URLSearchParams(given)}`);
    },
    post: (path, body) => call(socketPath(dataDir), path, body),
    delete: (path, body) => call(socketPath(dataDir), path, body, 'DELETE'),
    stream: (path, body, signal) => stream(socketPath(dataDir), path, body, signal),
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

function send(
  socket: string,
  path: string,
  body?: object,
  signal?: AbortSignal,
  method = body ? 'POST' : 'GET',
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const options = { socketPath: socket, path: `/api/v1${path}`, method, agent: false, signal };
    // Node frames the body of a DELETE only when told to.
    request({ ...options, headers: body && { 'transfer-encoding': 'chunked' } }, resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
}

async function call<T>(socket: string, path: string, body?: object, method?: string): Promise<T> {
  let response: IncomingMessage;
  let answer: unknown;
  try {
    response = await send(socket, path, body, body ? undefined : AbortSignal.timeout(LOOK_TIMEOUT_MS), method);
    answer = await json(response);
  } catch (error) {
    throw unreachable(socket, error as NodeJS.ErrnoException, body !== undefined);
  }
  if (response.statusCode === 200) return answer as T;
  throw refusal(response.statusCode, (answer as { error: string }).error);
}

/** Each line is a `result`, or the `error` that ends them. */
async function* stream<T>(socket: string, path: string, body: object, signal: AbortSignal): AsyncGenerator<T> {
  try {
    const response = await send(socket, path, body, signal);
    for await (const text of createInterface({ input: response })) {
      const line = JSON.parse(text) as { result: T } | { error: string; status?: number };
      if ('error' in line) throw refusal(line.status ?? response.statusCode, line.error);
      yield line.result;
    }
  } catch (error) {
    throw error instanceof Failure ? error : unreachable(socket, error as NodeJS.ErrnoException, false);
  }
}

function refusal(status: number | undefined, message: string): Failure {
  return [400, 404, 413].includes(status ?? 0) ? new InvalidInput(message) : new Failure(message);
}

function unreachable(socket: string, { code, message }: NodeJS.ErrnoException, wasRequest: boolean): Failure {
  if (code === 'ENOENT' || code === 'ECONNREFUSED') {
    return new NotRunning(`no daemon answers at ${socket}; start one with "gridwarden run", or check --config`);
  }
  if (code === 'EACCES') return new Failure(`you may not open ${socket}; join the daemon's group, or use sudo`);
  if (code === 'ABORT_ERR')
    return new Failure(`the daemon at ${socket} has not answered for ${LOOK_TIMEOUT_MS / 1000}s`);
  const advice = wasRequest ? '; "gridwarden audit" shows whether anything was written' : '';
  return new Failure(`lost the daemon at ${socket} (${message})${advice}`);
}

/** For the audit trail. It gives no authority: the socket's permissions do. */
export function loginName(): string {
  try {
    return process.env.SUDO_USER || userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}
