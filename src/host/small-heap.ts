import { setFlagsFromString } from 'node:v8';

const YOUNG_HEAP = '--max-semi-space-size';

/**
 * V8 and glibc suit themselves to the machine, and would let a daemon's garbage grow to twice its real needs. They take
 * their settings only at the start, so Node starts anew here, in the same process: systemd and signals still find it.
 * Call it before anything is opened. A young heap that the user has sized is left alone.
 */
export function startWithSmallHeap(): void {
  const { execPath, execArgv, argv, env } = process;
  const isSized = [...execArgv, env.NODE_OPTIONS].join(' ').replaceAll('_', '-').includes(YOUNG_HEAP);
  // Node has `execve` from 22.15, and it would close a parent's IPC channel.
  if (!isSized && !process.send) {
    process.execve?.(execPath, [execPath, `${YOUNG_HEAP}=2`, ...execArgv, ...argv.slice(1)], {
      MALLOC_ARENA_MAX: '1',
      ...env,
    });
  }
  if (!isSized) setFlagsFromString('--semi-space-growth-factor=1');
  // The old heap would else grow to several times what is alive, and would take each poll's objects for lasting ones.
  // These are set here since a later V8 may drop them, and Node does not start with a flag that it does not know.
  setFlagsFromString('--heap-growing-percent=20 --no-allocation-site-pretenuring');
}
