import { z } from 'zod';
import type { Driver } from '../../src/core/driver.ts';
import { bearerToken, durationWithin } from '../../src/core/schema.ts';
import { fileContents } from '../../src/host/file-contents.ts';
import { openAccount } from './account.ts';

const STALE_AFTER_POLLS = 3;

const schema = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, hostname: /./, error: 'expected a URL such as "http://127.0.0.1:8099"', abort: true })
    .refine((text) => !/[@?#]/.test(text), 'it takes no query and no password; for a secret, name a "token_file"')
    .transform((text) => new URL(text).href.replace(/\/+$/, ''))
    .describe("the exchange's adapter; no redirect is followed"),
  token_file: bearerToken(fileContents('.')).optional().describe('a file that holds the bearer token'),
  max_mw: z
    .number('expected the most that one period may sell or buy, in MW')
    .positive()
    .max(1e7)
    .describe('the most that any writer may sell or buy in a period'),
  every: durationWithin('1s', '15m').prefault('30s').describe('the period of polls'),
  timeout: durationWithin('100ms', '1m').prefault('10s').describe('the wait for a reply'),
});
export type Settings = z.output<typeof schema>;

/** One account at an exchange. */
export const marketDriver: Driver<Settings> = {
  schema,
  files: ['token_file'],
  points({ url, every }) {
    const read = { writable: false, maxAgeMs: STALE_AFTER_POLLS * every };
    return {
      bid: { ...read, type: 'string', writable: true, exchange: url },
      periods: { ...read, type: 'string' },
      sold: { ...read, type: 'number', unit: 'MW' },
    };
  },
  connections: () => ({ open: openAccount }),
};
