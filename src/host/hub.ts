// Finds a file on the Hugging Face hub, with the SHA-256 that the hub keeps for it.
import { z } from 'zod';
import { causeOf, Failure } from '../core/errors.ts';
import { suggestion } from '../core/suggest.ts';

const LOOKUP_MS = 30_000;

const listing = z.array(
  z.object({
    path: z.string(),
    lfs: z.object({ oid: z.string().regex(/^[\da-f]{64}$/) }).optional(),
  }),
);

export type HubFile = { url: string; sha256: string | undefined };

/** Only a file kept in LFS, as any model is, has a sum there. */
export async function findOnHub(repository: string, file: string): Promise<HubFile> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const parts = file.split('/').map(encodeURIComponent);
  const url = [`${hub}/api/models/${repository}/tree/main`, ...parts.slice(0, -1)].join('/');
  let entries: z.output<typeof listing>;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(LOOKUP_MS) });
    if (!response.ok) throw new Error(`HTTP ${response.status}; it may be misspelt, private or blocked here`);
    const listed = listing.safeParse(await response.json().catch(() => undefined));
    if (!listed.success) throw new Error('the answer is no list of files');
    entries = listed.data;
  } catch (error) {
    const why = causeOf(error);
    throw new Failure(`could not look up ${repository} at ${hub}: ${why}. $HF_ENDPOINT may name a mirror`);
  }
  const entry = entries.find(({ path }) => path === file);
  const others = entries.map(({ path }) => path);
  if (!entry) throw new Failure(`${repository} has no file "${file}"; ${suggestion(file, others)}`);
  return {
    url: `${hub}/${repository}/resolve/main/${parts.join('/')}`,
    sha256: entry.lfs?.oid,
  };
}
