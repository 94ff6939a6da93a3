/**
 * Calls `expire` unless the result is called first. Timers run before sockets and ports are read, so it waits out that
 * turn: a stall of our own is then not blamed on a device.
 */
export function deadline(ms: number, expire: () => void): () => void {
  let lastChance: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => {
    lastChance = setImmediate(expire);
  }, Math.ceil(ms));
  return () => {
    clearTimeout(timer);
    clearImmediate(lastChance);
  };
}
