import type { Period } from '../../drivers/energyplus/period.ts';
import type { Setpoint, Zone } from '../../drivers/energyplus/zones.ts';

export const CONTROLLERS = ['baseline', 'schedule', 'rule', 'mpc', 'llm'] as const;

export type Setpoints = { [setpoint in Setpoint]?: number };

/** Setpoints by a zone's device name. */
export type Writes = Record<string, Setpoints>;

export type Recording = {
  /** A run's id, or a file. */
  source: string;
  /** A run's writes were held to step and budget when they were made, from fallbacks that a replay need not repeat. */
  wasJudged: boolean;
  /** What to write before each step, counted from 0. It throws where the recording does not fit the period or zones. */
  writes(period: Period, zones: Zone[]): Map<number, Writes>;
};

/** `file` is a GGUF model. */
export type Controller =
  { name: 'baseline' | 'schedule' | 'rule' | 'mpc' } | { name: 'llm'; file: string } | ({ name: 'replay' } & Recording);

/** The others have nothing to learn, and write as the operator if at all. */
export function isAgent(name: Controller['name']): boolean {
  return name === 'rule' || name === 'mpc' || name === 'llm';
}
