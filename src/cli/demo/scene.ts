import type { Clock } from '../../core/clock.ts';
import type { Daemon } from '../../daemon.ts';

export type DemoOptions = { for?: string; pace?: string; llm?: string; model: boolean; json?: boolean };

export type Stage = {
  daemon: Daemon;
  /** Tells one step of the tour, to a person or as a line of JSON. */
  tell(type: string, content: unknown, ...lines: string[]): void;
  /** False where the demo is stopped first. */
  reach(moment: Promise<unknown>): Promise<boolean>;
};

/** Something simulated, and a tour of it. `files` are those of config/ that its site file names. */
export type Scene = {
  intro: string;
  siteText: string;
  files?: string[];
  model?: string;
  clock: Clock;
  /** False where it was cut short. */
  tour(stage: Stage): Promise<boolean>;
  commands: string[];
  hint: string;
  close?(): void;
};

export function indent(line: string): string {
  return `   ${line}`;
}
