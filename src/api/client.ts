import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { Failure, InvalidInput, messageOf } from '../core/errors.ts';

/** A look is answered at once. A write is not: it waits for as long as its device may take to confirm. */
const LOOK_TIMEOUT_MS = 20_000;

export class NotRunning extends Failure {}

type Query = Record<string, string | undefined>;

export type Client = {
  get<T>(path: string, query?: Query): Promise<T>;
  post<T>(path: string, body: object, signal?: AbortSignal): Promise<T>;
  delete<T>(path: string, body: object): Promise<T>;
  /** Settles once the stream is open. With a body it posts. */
  follow<T>(path: string, body?: object, signal?: AbortSignal): Promise<AsyncGenerator<T>>;
};

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `${path}?${new URLSearchParams(given)}`;
}

/** The API of the daemon at a control socket. */
export function client(socket: string): Client {
  const failure = (error: unknown, wasRequest: boolean): Failure =>
    error instanceof Failure ? error : unreachable(socket, error as NodeJS.ErrnoException, wasRequest);

  async function send(method: string, path: string, body?: object, signal?: AbortSignal): Promise<IncomingMessage> {
    const text = body ? jsonOf(body) : '';
    const headers = { 'content-length': Buffer.byteLength(text) };
    const options = { socketPath: socket, path: `/api/v1${path}`, method, headers, agent: false, signal };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(options, resolve).on('error', reject).end(text);
    });
    if (response.statusCode === 200) return response;
    throw refusal(response.statusCode, ((await json(response)) as { error: string }).error);
  }

  function call<T>(...sent: Parameters<typeof send>): Promise<T> {
    return send(...sent)
      .then((response) => json(response) as Promise<T>)
      .catch((error) => Promise.reject(failure(error, sent[0] !== 'GET')));
  }

  /** A line with an `error` ends them. */
  async function* items<T>(response: IncomingMessage): AsyncGenerator<T> {
    try {
      for await (const text of createInterface({ input: response })) {
        const line = JSON.parse(text) as { error?: string; status?: number };
        if (line.error !== undefined) throw refusal(line.status, line.error);
        yield line as T;
      }
    } catch (error) {
      throw failure(error, false);
    } finally {
      response.destroy();
    }
  }

  return {
    get: (path, query) => call('GET', withQuery(path, query), undefined, AbortSignal.timeout(LOOK_TIMEOUT_MS)),
    post: (path, body, signal) => call('POST', path, body, signal),
    delete: (path, body) => call('DELETE', path, body),
    follow: <T>(path: string, body?: object, signal?: AbortSignal) =>
      send(body ? 'POST' : 'GET', path, body, signal).then(items<T>, (error) => Promise.reject(failure(error, false))),
  };
}

function jsonOf(body: object): string {
  try {
    return JSON.stringify(body);
  } catch (error) {
    throw new InvalidInput(`it cannot be put as JSON: ${messageOf(error).split('\n')[0]}`);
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
