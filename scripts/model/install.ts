import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure, messageOf } from '../../src/core/errors.ts';
import { download } from '../../src/host/download.ts';
import { installedModelFile } from '../../src/host/folders.ts';
import { progressBar } from '../../src/host/progress.ts';
import { writeGguf } from './gguf.ts';
import { readLlama } from './llama.ts';

export const MODEL_FILE: string = installedModelFile();

const NAME = 'SmolLM2-360M-Instruct';
const REVISION = 'a10cc1512eabd3dde888204e902eca88bddb4951';
const WEIGHTS = 'model.safetensors';
const SHA256 = {
  'config.json': '224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee',
  'tokenizer_config.json': '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
  'tokenizer.json': '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
  [WEIGHTS]: 'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e',
};

/** Makes the model's GGUF where it is missing, and gives its path. */
export async function installModel(file: string = MODEL_FILE): Promise<string> {
  if (existsSync(file)) return file;
  // A folder to each process, so that `npm start` and `npm test` may both be at it.
  const work = join(dirname(file), `installing-${process.pid}`);
  try {
    await mkdir(work, { recursive: true });
    try {
      await removeAbandonedWork(dirname(file));
      await downloadSources(work);
      await rename(await convert(work), file);
    } finally {
      await rm(work, { recursive: true, force: true });
    }
  } catch (error) {
    throw new Failure(`the model ${NAME} could not be installed: ${messageOf(error).replace(/\s+/g, ' ').trim()}`);
  }
  return file;
}

async function downloadSources(folder: string): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  for (const [name, sha256] of Object.entries(SHA256)) {
    const url = `${hub}/HuggingFaceTB/${NAME}/resolve/${REVISION}/${name}`;
    await download({
      url,
      sha256,
      to: join(folder, name),
      label: name === WEIGHTS ? `Downloading ${NAME}` : undefined,
    });
  }
}

async function convert(folder: string): Promise<string> {
  const file = join(folder, 'model.gguf');
  const { metadata, tensors } = await readLlama(folder, NAME);
  const bar = progressBar('Converting it to GGUF', tensors.length, 'tensors');
  await writeGguf(file, metadata, tensors, (done) => bar.update(done)).finally(() => bar.stop());
  return file;
}

/** An interrupted install leaves up to a gigabyte behind. */
async function removeAbandonedWork(folder: string): Promise<void> {
  for (const entry of await readdir(folder)) {
    const [, pid] = /^installing-(\d+)$/.exec(entry) ?? [];
    if (pid && !isRunning(Number(pid))) await rm(join(folder, entry), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

if (import.meta.main) {
  try {
    console.log(await installModel());
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
