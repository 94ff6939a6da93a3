/** What an agent saw of one zone, and what it wanted there. Temperatures are in °C. */
export type ZoneDecision = {
  air_c: number;
  /** What people feel, where a sensor or a learned estimate gives it. */
  operative_c?: number;
  in_use: boolean;
  /** The comfort band in force, after notes and demand requests. */
  band_c: readonly [low: number, high: number];
  heating_c?: number;
  cooling_c?: number;
  /** The root mean square error of the zone's thermal model, in kelvin. */
  model_error_k?: number;
  /** The rule of the envelope that kept the agent from asking for what it wished. */
  held_back_by?: string;
};

/** What an agent chose in one run, and why. */
export type Decision = {
  agent: string;
  time: string;
  choice: string;
  /** Whether a model picked it, or it had the best score. */
  by: 'model' | 'score';
  /** Why the model did not pick, where one should have. */
  model_problem?: string;
  /** How long the model took. */
  latency_ms?: number;
  reason: string;
  /** Best first; a lower score is better. */
  candidates: { name: string; score: number }[];
  zones?: Record<string, ZoneDecision>;
  /** What it went by besides its points, such as the source of its forecast. */
  inputs?: Record<string, number | string | boolean>;
};

/** `input` and `output` are the starts of their JSON. */
export type RunToolCall = { tool: string; input: string; duration_ms: number } & (
  | { output: string }
  | { error: string }
);

/** What the runner adds to a decision for the record. */
export type RunFacts = {
  /** The agent's points as the run saw them; null for one that was not good. */
  readings: Record<string, number | boolean | string | null>;
  /** From the snapshot to the decision. */
  run_ms: number;
  /** The ids that its proposals have in the audit trail. */
  proposals: string[];
  /** The first 20, where it made any. */
  tool_calls?: RunToolCall[];
};
