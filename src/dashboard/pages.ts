import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { Failure } from '../core/errors.ts';
import { packageRoot } from '../host/folders.ts';

const FILES = { 'main.js': 'text/javascript', 'main.css': 'text/css', 'icon.svg': 'image/svg+xml' };
const [NONE, SELF] = [["'none'"], ["'self'"]];

export const BUNDLE_FOLDER: string = join(packageRoot(), 'dist/dashboard');

/** A browser sends no fragment to a server, so the token reaches no log and no referrer. */
export function dashboardLink(address: string, token: string, view = ''): string {
  return `${address}/dashboard${view && `/${view}`}#token=${encodeURIComponent(token)}`;
}

/**
 * The page and its files, to be mounted at `/`. They hold no data, and so need no token: the page gets all that it
 * shows from /api/v1. With no daemon it has only the views that need none.
 */
export function dashboardPages({ hasDaemon }: { hasDaemon: boolean }): Hono {
  const app = new Hono().get('/', (c) => c.redirect('/dashboard'));
  app.use(
    '/dashboard/*',
    secureHeaders({
      strictTransportSecurity: false,
      xFrameOptions: 'DENY',
      contentSecurityPolicy: {
        defaultSrc: NONE,
        scriptSrc: SELF,
        styleSrc: SELF,
        imgSrc: SELF,
        connectSrc: SELF,
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
        requireTrustedTypesFor: ["'script'"],
      },
    }),
  );
  for (const [name, type] of Object.entries(FILES)) {
    app.get(`/dashboard/${name}`, (c) =>
      c.body(bundled(name), 200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-cache' }),
    );
  }
  return app.get('/dashboard/*', (c) => {
    bundled('icon.svg');
    return c.html(page(hasDaemon), 200, { 'cache-control': 'no-cache' });
  });
}

/** Read for each request, so that the daemon holds none of it. */
function bundled(name: string): string {
  try {
    return readFileSync(join(BUNDLE_FOLDER, name), 'utf8');
  } catch {
    throw new Failure('the dashboard has not been built; "npm run build" builds it');
  }
}

function page(hasDaemon: boolean): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gridwarden</title>
<link rel="icon" href="/dashboard/icon.svg">
<link rel="stylesheet" href="/dashboard/main.css">
<script type="module" src="/dashboard/main.js"></script>
<body data-daemon="${hasDaemon}"><noscript>The dashboard needs JavaScript.</noscript></body>
</html>
`;
}
