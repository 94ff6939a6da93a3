import { readFileSync, statSync } from 'node:fs';
import { freemem } from 'node:os';

const MB = 1e6;
const CHECK_EVERY_MS = 100;
/** llama.cpp may copy the weights into a faster layout, and a context's size grows with the model's. */
const BUDGET_PER_FILE_BYTE = 2;
const BUDGET_BASE = 1000 * MB;
/** What the daemon and the rest of the machine keep, whatever the budget allows. */
const RESERVE = 100 * MB;

/**
 * Calls `exceeded` once the model process has outgrown its budget, or the machine is nearly out of memory. That is long
 * before the kernel would end it, which first pages out the daemon. It needs no cgroup, and returns a way to stop it.
 */
export function watchMemory(pid: number | undefined, file: string, exceeded: (why: string) => void): () => void {
  const budget = BUDGET_PER_FILE_BYTE * sizeOf(file) + BUDGET_BASE;
  const timer = setInterval(() => {
    const why = excess(ownMemory(pid), budget);
    if (why === undefined) return;
    clearInterval(timer);
    exceeded(why);
  }, CHECK_EVERY_MS).unref();
  return () => clearInterval(timer);
}

function excess(used: number | undefined, budget: number): string | undefined {
  if (used === undefined) return undefined;
  if (used > budget) return `the model process outgrew its ${Math.round(budget / MB)} MB of memory`;
  if (freemem() < RESERVE) return `the machine has less than ${RESERVE / MB} MB of memory left beside the model`;
  return undefined;
}

/** All but the mapped files, which the kernel can drop. Undefined where the process is gone, or there is no /proc. */
function ownMemory(pid: number | undefined): number | undefined {
  try {
    const parts = readFileSync(`/proc/${pid}/status`, 'utf8').matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+) kB/gm);
    return [...parts].reduce((sum, [, kB]) => sum + 1024 * Number(kB), 0);
  } catch {
    return undefined;
  }
}

function sizeOf(file: string): number {
  try {
    return statSync(file).size;
  } catch {
    // The model process says what is wrong with its file.
    return 0;
  }
}
