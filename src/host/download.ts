import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { causeOf, Failure } from '../core/errors.ts';
import { progressBar } from './progress.ts';

const STALL_MS = 60_000;
const MB = 1e6;

/** With `resumes`, what has arrived is kept after a failure, and the next call goes on from there. */
export type Download = { url: string; sha256: string; to: string; label?: string; resumes?: boolean };

/** The file appears at `to` only once it is whole and has the expected sum. With a label, it shows its progress. */
export async function download({ url, sha256, to, label, resumes }: Download): Promise<void> {
  const partial = `${to}.${resumes ? sha256.slice(0, 12) : process.pid}.partial`;
  let isWorthKeeping = resumes;
  try {
    await mkdir(dirname(to), { recursive: true });
    await fetchRest(url, partial, label);
    isWorthKeeping = false;
    const found = await sha256Of(partial);
    if (found !== sha256) throw new Error(`its SHA-256 is ${found}, not ${sha256}`);
    await rename(partial, to);
  } catch (error) {
    const keptBytes = await sizeOf(partial);
    if (!isWorthKeeping && keptBytes !== undefined) await rm(partial, { force: true });
    const advice = isWorthKeeping && keptBytes ? '; the same command goes on from where this stopped' : '';
    throw new Failure(`could not download ${url}: ${causeOf(error)}${advice}`);
  }
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

async function sizeOf(file: string): Promise<number | undefined> {
  return (await stat(file).catch(() => undefined))?.size;
}

async function fetchRest(url: string, partial: string, label: string | undefined): Promise<void> {
  const had = await sizeOf(partial);
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error('the server went silent')), STALL_MS);
  let bar: ReturnType<typeof progressBar> | undefined;
  try {
    const response = await fetch(url, { signal: stalled.signal, headers: had ? { range: `bytes=${had}-` } : {} });
    if (had && response.status === 416) return await response.body?.cancel();
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    // A server may ignore the range, and send it all.
    const start = response.status === 206 ? (had ?? 0) : 0;
    let bytes = start;
    if (label) bar = progressBar(label, Math.ceil((start + Number(response.headers.get('content-length'))) / MB), 'MB');
    async function* watch(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        timer.refresh();
        bytes += chunk.length;
        bar?.update(Math.ceil(bytes / MB));
        yield chunk;
      }
    }
    const flags = start > 0 ? 'r+' : 'w';
    await pipeline(response.body, watch, createWriteStream(partial, { flags, start }));
  } finally {
    clearTimeout(timer);
    bar?.stop();
  }
}
