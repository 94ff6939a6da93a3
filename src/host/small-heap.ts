import { setFlagsFromString } from 'node:v8';

const YOUNG_HEAP = '--max-semi-space-size';
/** One arena for all threads, and large blocks go back to the kernel. */
const MALLOC = { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '131072' };
/** No copy of V8's built-in code for each thread. Node does not start with a flag that its V8 has dropped. */
const NO_COPIES = Number.parseInt(process.versions.node, 10) <= 24 ? ['--no-short-builtin-calls'] : [];

/**
 * V8 and glibc suit themselves to the machine, and would let a daemon's garbage grow to twice its real needs. They take
 * some settings only at the start, so Node starts anew here, in the same process: systemd and signals still find it.
 * Call it before anything is opened. A young heap that the user has sized is left alone.
 */
export function startWithSmallHeap(): void {
  const { execPath, execArgv, argv, env } = process;
  const isSized = [...execArgv, env.NODE_OPTIONS].join(' ').replaceAll('_', '-').includes(YOUNG_HEAP);
  // Node has `execve` from 22.15, and it would close a parent's IPC channel.
  if (!isSized && !process.send) {
    const flags = [`${YOUNG_HEAP}=2`, ...NO_COPIES, ...execArgv];
    process.execve?.(execPath, [execPath, ...flags, ...argv.slice(1)], { ...MALLOC, ...env });
  }
  if (!isSized) setFlagsFromString('--semi-space-growth-factor=1');
  // The flag has done its work here, and would overrule the limits that threads are given.
  setFlagsFromString(`${YOUNG_HEAP}=0`);
  // The old heap would grow to several times what is alive, and would take each poll's objects for lasting ones.
  setFlagsFromString('--heap-growing-percent=20 --no-allocation-site-pretenuring');
  // Code that runs once in a poll is not worth the last compiler, which takes a fifth of the first minutes' CPU.
  setFlagsFromString('--invocation-count-for-turbofan=30000');
  // For the store thread, which collects after a round of compaction.
  setFlagsFromString('--expose-gc');
}
