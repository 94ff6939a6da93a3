import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Failure, messageOf } from '../core/errors.ts';
import { progressBar } from './progress.ts';

const STALL_MS = 60_000;
const MB = 1e6;

export type Download = { url: string; sha256: string; to: string; label?: string };

/** The file appears at `to` only once it is whole and has the expected sum. With a label, it shows its progress. */
export async function download({ url, sha256, to, label }: Download): Promise<void> {
  const partial = `${to}.${process.pid}.partial`;
  const hash = createHash('sha256');
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error('the server went silent')), STALL_MS);
  let bar: ReturnType<typeof progressBar> | undefined;
  try {
    const response = await fetch(url, { signal: stalled.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    if (label) bar = progressBar(label, Math.ceil(Number(response.headers.get('content-length')) / MB), 'MB');
    await mkdir(dirname(to), { recursive: true });
    let bytes = 0;
    async function* watch(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        timer.refresh();
        hash.update(chunk);
        bytes += chunk.length;
        bar?.update(Math.ceil(bytes / MB));
        yield chunk;
      }
    }
    await pipeline(response.body, watch, createWriteStream(partial));
    const found = hash.digest('hex');
    if (found !== sha256) throw new Error(`its SHA-256 is ${found}, not ${sha256}`);
    await rename(partial, to);
  } catch (error) {
    await rm(partial, { force: true });
    // fetch says only "fetch failed", and keeps the reason in its cause.
    throw new Failure(`could not download ${url}: ${messageOf((error as Error).cause ?? error)}`);
  } finally {
    clearTimeout(timer);
    bar?.stop();
  }
}
