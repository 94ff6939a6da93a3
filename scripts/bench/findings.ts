// What a row of the benchmark finds, and the table that shows it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** `short` is a figure within its target, from less time than the target asks for. A `peer` line has no target. */
export type Verdict = 'met' | 'missed' | 'short run' | 'unmeasured' | 'failed' | 'peer';

export type Finding = { measure: string; target: string; figure: string; verdict: Verdict };

/** `forMs` takes the place of the row's own duration. */
export type Row = (forMs: number | undefined) => Promise<Finding[]>;

export function verdictOf(holds: boolean, isShort = false): Verdict {
  if (!holds) return 'missed';
  return isShort ? 'short run' : 'met';
}

export function unmeasured(goal: Pick<Finding, 'measure' | 'target'>, why: string): Finding {
  return { ...goal, figure: why, verdict: 'unmeasured' };
}

export function peerLine(measure: string, figure: string): Finding {
  return { measure, target: '', figure, verdict: 'peer' };
}

export function markdown(findings: Finding[]): string {
  const rows = findings.map(({ measure, target, figure, verdict }) => [measure, target, figure, verdict]);
  const lines = [['Measure', 'Target', 'Measured', 'Result'], Array(4).fill('---'), ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** By nearest rank. */
export function percentile(samples: readonly number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? Number.NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5);
}

export function whole(figure: number): string {
  return Math.round(figure).toLocaleString('en');
}

/** A file or folder of the public data, which is not in this repository. */
export function publicData(name: string): string | undefined {
  const path = join(process.env.GRIDWARDEN_TEST_DATA ?? join(import.meta.dirname, '../../../shared/data'), name);
  return existsSync(path) ? path : undefined;
}
