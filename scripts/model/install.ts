import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure, messageOf } from '../../src/core/errors.ts';
import { download } from '../../src/host/download.ts';
import { installedModelFile } from '../../src/host/folders.ts';
import { progressBar } from '../../src/host/progress.ts';
import { writeGguf } from './gguf.ts';
import { readLlama } from './llama.ts';
import { type Encoding, Q4_0, Q8_0 } from './quantise.ts';

export const MODEL_FILE: string = installedModelFile();

const WEIGHTS = 'model.safetensors';
const TOKENIZER = {
  'tokenizer_config.json': '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
  'tokenizer.json': '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
};

type Source = { name: string; revision: string; sha256: Record<string, string>; weights: Encoding; file: string };

const SMALL: Source = {
  name: 'SmolLM2-360M-Instruct',
  revision: 'a10cc1512eabd3dde888204e902eca88bddb4951',
  sha256: {
    'config.json': '224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee',
    ...TOKENIZER,
    [WEIGHTS]: 'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e',
  },
  weights: Q8_0,
  file: MODEL_FILE,
};

const LARGE: Source = {
  name: 'SmolLM2-1.7B-Instruct',
  revision: '31b70e2e869a7173562077fd711b654946d38674',
  sha256: {
    'config.json': '994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea',
    ...TOKENIZER,
    [WEIGHTS]: 'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
  },
  weights: Q4_0,
  file: join(dirname(MODEL_FILE), 'smollm2-1.7b-instruct-q4_0.gguf'),
};

/** Makes the model's GGUF where it is missing, and gives its path. */
export async function installModel(file: string = MODEL_FILE, source: Source = SMALL): Promise<string> {
  if (existsSync(file)) return file;
  // A folder to each process, so that `npm start` and `npm test` may both be at it.
  const work = join(dirname(file), `installing-${process.pid}`);
  try {
    await mkdir(work, { recursive: true });
    try {
      await removeAbandonedWork(dirname(file));
      await downloadSources(source, work);
      await rename(await convert(source, work), file);
    } finally {
      await rm(work, { recursive: true, force: true });
    }
  } catch (error) {
    throw new Failure(
      `the model ${source.name} could not be installed: ${messageOf(error).replace(/\s+/g, ' ').trim()}`,
    );
  }
  return file;
}

async function downloadSources(source: Source, folder: string): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  for (const [name, sha256] of Object.entries(source.sha256)) {
    const url = `${hub}/HuggingFaceTB/${source.name}/resolve/${source.revision}/${name}`;
    await download({
      url,
      sha256,
      to: join(folder, name),
      label: name === WEIGHTS ? `Downloading ${source.name}` : undefined,
    });
  }
}

async function convert(source: Source, folder: string): Promise<string> {
  const file = join(folder, 'model.gguf');
  const { metadata, tensors } = await readLlama(folder, source.name, source.weights);
  const bar = progressBar('Converting it to GGUF', tensors.length, 'tensors');
  await writeGguf(file, metadata, tensors, (done) => bar.update(done)).finally(() => bar.stop());
  return file;
}

/** An interrupted install leaves gigabytes behind. */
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
    const [size = '360m'] = process.argv.slice(2);
    const source = new Map([
      ['360m', SMALL],
      ['1.7b', LARGE],
    ]).get(size.toLowerCase());
    if (!source) throw new Failure(`there is no model of size ${size}; give 360m or 1.7b`);
    console.log(await installModel(source.file, source));
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
