import { readdirSync, writeFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';

/** Makes this process end when its parent does, and not before. */
export function followParent(): void {
  // Ctrl-C and systemd signal the whole group. The parent has its own order of stopping, and ends us in its turn.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  // process.exit would wait for a native call to return.
  const die = (): boolean => process.kill(process.pid, 'SIGKILL');
  process.on('disconnect', die);
  if (!process.connected) die();
}

/** Makes this process the last to get the CPU, and the first to be killed when memory runs out. */
export function giveWay(): void {
  const lower = (id: number): void => ifAllowed(() => setPriority(id, constants.priority.PRIORITY_BELOW_NORMAL));
  lower(process.pid);
  // On Linux a priority belongs to one thread, and the pool that will run the model has started already.
  ifAllowed(() => readdirSync('/proc/self/task').map(Number).forEach(lower));
  ifAllowed(() => writeFileSync('/proc/self/oom_score_adj', '1000'));
}

function ifAllowed(step: () => void): void {
  try {
    step();
  } catch {
    // A sandbox, or a system with no /proc, is no reason to go without the model.
  }
}
