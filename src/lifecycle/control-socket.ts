import type { Hono } from 'hono';
import { type Listening, listenOnSocket } from '../api/server.ts';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { Store } from '../store/store.ts';

const RETRY_MS = 1000;

/** A disk that cannot take the socket must not stop a start that has fallbacks to apply, so the socket comes later. */
export async function openControlSocket(path: string, store: Pick<Store, 'problem'>, log: Log): Promise<Listening> {
  try {
    return await listenOnSocket(path);
  } catch (error) {
    if (!store.problem) throw error;
    log.error(`no command can reach this daemon until its disk can be written: ${messageOf(error)}`);
  }
  let socket: Listening | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;

  async function retry(app: Hono): Promise<void> {
    // Only a store that writes is sure to hold the folder's lock.
    if (!store.problem) socket = await listenOnSocket(path).catch(() => undefined);
    if (isClosed) socket?.close();
    else if (socket) socket.serve(app);
    else timer = setTimeout(retry, RETRY_MS, app);
  }

  return {
    address: path,
    serve: (app) => void retry(app),
    close(): void {
      isClosed = true;
      clearTimeout(timer);
      socket?.close();
    },
  };
}
