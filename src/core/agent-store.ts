/** An agent's state as JSON text, with the wall time at which it was saved. */
export type SavedState = { saved_at: number; state: string };

export type Checkpoint = SavedState & { name: string; automatic: boolean };

export type NewMemory = { kind?: string; text: string; data?: unknown };
export type Memory = { kind: string; text: string; data: unknown; time: string };

/** With `search` the best match comes first, and otherwise the newest. `since` is a duration, such as `7d`. */
export type Recall = { kind?: string; search?: string; since?: string; limit?: number };
export type MemoryQuery = { kind?: string; search?: string; from: number; limit: number };

/** How many lines each book of the journal keeps. */
export const JOURNAL_LINES_KEPT = 1000;

/** An agent is known here by its writer's name, so that one made through the API inherits nothing. */
export type AgentStore = {
  /** In a simulation, whose days pass in a moment, and which nothing carries on after a crash. */
  readonly isDeferred?: boolean;
  readAgent(agent: string): Promise<SavedState | undefined>;
  saveAgent(agent: string, saved: SavedState): Promise<void>;
  /** Newest first. */
  readCheckpoints(agent: string): Promise<Checkpoint[]>;
  saveCheckpoint(agent: string, checkpoint: Checkpoint): Promise<void>;
  readMemories(agent: string, query: MemoryQuery): Promise<Memory[]>;
  saveMemory(agent: string, memory: Memory): Promise<void>;
  /** Oldest first. */
  readJournal(book: string): Promise<object[]>;
  saveJournal(books: ReadonlyMap<string, object[]>): Promise<void>;
  /** Removes all that is kept of the agent. */
  saveForgotten(agent: string): Promise<void>;
  readSetting(key: string): Promise<unknown>;
  saveSetting(key: string, value: unknown): Promise<void>;
};
