import { randomBytes } from 'node:crypto';
import { guard } from '../api/guard.ts';
import { statusOf } from '../api/mount.ts';
import { listenOnPort } from '../api/server.ts';
import { systemClock } from '../host/clock.ts';
import { dashboardLink, dashboardPages } from './pages.ts';
import { simulationRoutes } from './simulation-routes.ts';

/** A page that follows a run asks about three times a second. */
const REQUESTS_PER_MINUTE = 6000;

/** The Simulations view with no daemon: on loopback, and behind a token that lasts as long as this process. */
export async function serveSimulations(
  dataDir: string | undefined,
  port = 0,
): Promise<{ link: string; close(): void }> {
  const token = randomBytes(16).toString('hex');
  const { address, serve, close } = await listenOnPort({ host: '127.0.0.1', port }, '--port');
  serve(
    dashboardPages({ hasDaemon: false })
      .use('/api/*', guard({ token, requestsPerMinute: REQUESTS_PER_MINUTE }, systemClock))
      .route('/api/v1/dashboard/simulations', simulationRoutes(dataDir))
      .onError((error, c) => c.json({ error: error.message }, statusOf(error))),
  );
  return { link: dashboardLink(address, token, 'simulations'), close };
}
