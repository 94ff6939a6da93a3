import { z } from 'zod';
import { endpoint } from '../core/schema.ts';

/** `contents` reads the file that a key names. */
export function httpSchema(contents: z.ZodType<string, string>) {
  const token = contents
    .transform((text) => text.trim())
    .refine(
      (text) => /^[!-~]{16,512}$/.test(text),
      'expected one line of 16 to 512 ASCII characters with no space; "openssl rand -hex 32" makes one',
    );
  return z
    .strictObject({
      listen: endpoint.prefault('127.0.0.1:8080').describe('`host:port`; keep it on loopback, since it has no TLS'),
      api: z.boolean().default(false).describe('serves /api/v1 too, behind the token'),
      dashboard: z.boolean().default(false).describe('serves /dashboard, and /api/v1 for it, behind the token'),
      token_file: token.optional().describe('a file that holds the bearer token: 16 to 512 ASCII characters'),
      requests_per_minute: z.int().min(1).max(60_000).default(600).describe('the most that the token may make'),
    })
    .refine(({ api, token_file }) => !api || token_file !== undefined, {
      path: ['api'],
      error: 'the API needs a "token_file"; "openssl rand -hex 32 > api.token" makes one',
    })
    .refine(({ dashboard, token_file }) => !dashboard || token_file !== undefined, {
      path: ['dashboard'],
      error: 'the dashboard needs a "token_file"; "openssl rand -hex 32 > api.token" makes one',
    })
    .transform(({ listen, api, dashboard, token_file: token, requests_per_minute: requestsPerMinute }) => ({
      listen,
      dashboard,
      api: (api || dashboard) && token ? { token, requestsPerMinute, isForPeople: !api } : undefined,
    }));
}
