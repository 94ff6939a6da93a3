/** Resolves on the first request to stop. Later ones are ignored, so that a second Ctrl-C cuts no fallback short. */
export function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    // SIGHUP is what a dropped SSH connection sends, and it too must end in the fallbacks.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, resolve);
  });
}
