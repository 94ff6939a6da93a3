import { createHash } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, statfs, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { LlamaContextSequence, Token } from 'node-llama-cpp';
import { DAY } from '../core/duration.ts';
import { messageOf } from '../core/errors.ts';

const MAX_FILES = 4;
/** A file may take 400 MB, and the audit trail may be on the same disk. */
const MIN_FREE_BYTES = 2e9;
const OWN_FILE = /^[0-9a-f]{32}\.prompt/;

/** Both only save time, so neither fails. */
export type SavedPrompts = { restore(tokens: Token[]): Promise<void>; save(): Promise<void> };

/** State that another model or build saved may crash llama.cpp, so `maker`, which names both, is in each file's name. */
export function savedPrompts(sequence: LlamaContextSequence, folder: string, maker: string): SavedPrompts {
  function fileOf(tokens: Token[]): string {
    return join(folder, `${createHash('sha256').update(`${maker} ${tokens}`).digest('hex').slice(0, 32)}.prompt`);
  }

  async function restore(tokens: Token[]): Promise<void> {
    const file = fileOf(tokens);
    if (!(await stat(file).catch(() => undefined))) return;
    // A damaged file aborts the process. Moved aside while it is read, it does so only once.
    const aside = `${file}.${process.pid}`;
    await sequence.clearHistory();
    try {
      await utimes(file, new Date(), new Date());
      await rename(file, aside);
      await sequence.loadStateFromFile(aside, { acceptRisk: true });
      await rename(aside, file);
    } catch (error) {
      complain(error);
      await sequence.clearHistory();
    }
  }

  async function save(): Promise<void> {
    await mkdir(folder, { recursive: true });
    if (!(await makeRoom(folder))) return;
    const { bavail, bsize } = await statfs(folder);
    if (bavail * bsize < MIN_FREE_BYTES) throw new Error('the disk has too little room');
    const file = fileOf(sequence.contextTokens);
    const partial = `${file}.${process.pid}`;
    try {
      await sequence.saveStateToFile(partial);
      const handle = await open(partial);
      await handle.sync().finally(() => handle.close());
      await rename(partial, file);
    } finally {
      await rm(partial, { force: true });
    }
  }

  return { restore, save: () => save().catch(complain) };
}

/** Prompts that are all in daily use do not take turns: writing them again and again would wear out a card. */
async function makeRoom(folder: string): Promise<boolean> {
  const files = (await readdir(folder)).filter((name) => OWN_FILE.test(name)).map((name) => join(folder, name));
  const dated = await Promise.all(files.map(async (file) => ({ file, usedAt: (await stat(file)).mtimeMs })));
  const leastUsed = dated.sort((a, b) => b.usedAt - a.usedAt).slice(MAX_FILES - 1);
  if (leastUsed.some(({ usedAt }) => Math.abs(Date.now() - usedAt) < DAY)) return false;
  for (const { file } of leastUsed) await rm(file, { force: true });
  return true;
}

function complain(error: unknown): void {
  console.error(`saved prompts: ${messageOf(error)}`);
}
