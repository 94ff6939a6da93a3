/** What the cycle has started and does not await. A simulation, and a stop, do wait for it. */
export class Work {
  readonly #running = new Set<Promise<unknown>>();

  /** The task must not reject: that would be a bug, and it ends the process rather than leave control half done. */
  track(task: Promise<unknown>): void {
    const tracked: Promise<unknown> = task.then(() => this.#running.delete(tracked));
    this.#running.add(tracked);
  }

  get isIdle(): boolean {
    return this.#running.size === 0;
  }

  async finished(): Promise<void> {
    await Promise.all(this.#running);
  }
}
