import { open } from 'node:fs/promises';

const MAGIC = 'GGUF';
const MB = 1e6;
/** Node, llama.cpp and a context, beside the weights. */
const OVERHEAD_MB = 300;

/**
 * Throws where the file is no model, or needs more than `memoryBytes`. The library's own errors name neither cause nor
 * file. And it would map weights that do not fit, which pages out the daemon long before the kernel ends anything.
 */
export async function checkModelFile(file: string, memoryBytes: number): Promise<{ sizeMb: number }> {
  let found: { start: string; size: number };
  try {
    const handle = await open(file);
    const reading = Promise.all([handle.read(Buffer.alloc(MAGIC.length)), handle.stat()]);
    const [{ buffer }, { size }] = await reading.finally(() => handle.close());
    found = { start: buffer.toString(), size };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(code === 'ENOENT' ? `${file} does not exist` : `${file} cannot be read (${code})`);
  }
  if (found.start !== MAGIC) throw new Error(`${file} is not a GGUF file`);
  const sizeMb = Math.round(found.size / MB);
  if ((sizeMb + OVERHEAD_MB) * MB <= Math.min(memoryBytes, process.constrainedMemory() || memoryBytes))
    return { sizeMb };
  throw new Error(`${file} needs about ${sizeMb + OVERHEAD_MB} MB of memory, which this machine cannot spare`);
}
