import { Presets, SingleBar } from 'cli-progress';

export type Progress = { update(done: number): void; stop(): void };

/** A bar on standard error. Where that is no terminal, it prints a line every few seconds. */
export function progressBar(label: string, total: number, unit: string): Progress {
  const format = `{label} {bar} {percentage}% {value}/{total} ${unit}`;
  const bar = new SingleBar(
    { format, barsize: 24, stream: process.stderr, noTTYOutput: true, notTTYSchedule: 5000, linewrap: true },
    Presets.shades_classic,
  );
  bar.start(total, 0, { label });
  return bar;
}
