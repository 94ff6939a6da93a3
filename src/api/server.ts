import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, ListenOptions } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { Failure, messageOf } from '../core/errors.ts';
import type { Endpoint } from '../core/schema.ts';

const MAX_CONNECTIONS = 256;

export type Listening = { address: string; serve(app: Hono): void; close(): void };

/** The caller holds the data folder's lock, so a socket that is there already was left by a crash. */
export async function listenOnSocket(path: string): Promise<Listening> {
  rmSync(path, { force: true });
  const server = await listen({ path }, path);
  chmodSync(path, 0o660);
  return listening(server, path);
}

/** `setBy` is where the user changes the port. */
export async function listenOnPort(
  { host, port }: Endpoint,
  setBy = 'http.listen in the site file',
): Promise<Listening> {
  const server = await listen({ host, port }, `${host}:${port} (${setBy})`);
  return listening(
    server,
    `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
  );
}

async function listen(options: ListenOptions, where: string): Promise<Server> {
  const server = createServer();
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(options), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new Failure(
      `cannot listen on ${where}: ${error.code === 'EADDRINUSE' ? 'another program does' : messageOf(error)}`,
    );
  });
  return server;
}

/** Listening comes before serving, so that a port which is taken stops the start before any device is touched. */
function listening(server: Server, address: string): Listening {
  const app = Promise.withResolvers<ReturnType<typeof getRequestListener>>();
  server.on('request', async (request, response) => (await app.promise)(request, response));
  return {
    address,
    serve: ({ fetch }) => app.resolve(getRequestListener(fetch)),
    close: () => server.close().closeAllConnections(),
  };
}
