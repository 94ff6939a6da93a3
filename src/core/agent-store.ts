/** An agent's state as JSON text, with the wall time at which it was saved. */
export type SavedState = { saved_at: number; state: string };

export type Checkpoint = SavedState & { name: string; automatic: boolean };

export type AgentStore = {
  readAgent(agent: string): Promise<SavedState | undefined>;
  saveAgent(agent: string, saved: SavedState): Promise<void>;
  /** Newest first. */
  readCheckpoints(agent: string): Promise<Checkpoint[]>;
  saveCheckpoint(agent: string, checkpoint: Checkpoint): Promise<void>;
};
