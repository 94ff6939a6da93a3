import type { Warnings } from '../../drivers/energyplus/causes.ts';
import type { Hashes } from '../../drivers/energyplus/prepare.ts';
import type { Totals } from '../../drivers/energyplus/report.ts';
import type { Controller } from './controller.ts';
import type { Outcome } from './lockstep.ts';
import type { Metrics } from './metrics.ts';
import type { Scenario } from './scenario.ts';

/** What is known of a run from its start. */
export type Heading = {
  run_id: string;
  simulated: true;
  started_at: string;
  gridwarden_version: string;
  model: string;
  weather: string;
  controller: Controller['name'];
  /** The run or the file that a replay repeats. */
  replay_of?: string;
  /** The GGUF file of `llm`. */
  llm?: string;
  scenario: Scenario;
} & Hashes & { from: string; to: string; steps: number; zones: number };

/** Only a run that went to its end has one. */
export type Result = Heading & {
  status: 'completed';
  /** The days before `from`, or null where there were none or the controller has nothing to learn. */
  learning: { days: number; from: string; to: string } | null;
  /** An agent is told the very weather that will come. */
  forecast: 'perfect' | null;
  energyplus_totals: Totals;
} & Metrics &
  Outcome &
  Warnings;

/** A run that is `stopped` was interrupted or killed. */
export type Unfinished = Pick<Heading, 'run_id' | 'started_at' | 'model' | 'weather' | 'controller'> &
  Partial<Heading> & { status: 'running' | 'failed' | 'stopped'; pid?: number; error?: string };

export type Run = Result | Unfinished;
