const MAX_LINES = 8;
const MAX_WIDTH = 300;
const ENTRY = /^\s*\*\*\s*(Warning|Severe|Fatal|~~~)\s*\*\*\s*(.*)/;

/**
 * The few lines of an eplusout.err that say why a run ended: the first severe errors, and the fatal one. Later severe
 * errors mostly follow from the first.
 */
export function fatalCauses(report: string): string[] {
  const lines: Record<string, string[]> = { Warning: [], Severe: [], Fatal: [] };
  let level = 'Warning';
  for (const line of report.split('\n')) {
    const [, mark, text = ''] = ENTRY.exec(line) ?? [];
    if (mark === undefined) continue;
    if (mark !== '~~~') level = mark;
    const shown = text.replace(/\p{Cc}/gu, ' ').trim();
    lines[level]?.push(`${mark === '~~~' ? ' ' : `${mark}:`} ${shown.slice(0, MAX_WIDTH)}`);
  }
  const fatal = lines.Fatal?.slice(0, 2) ?? [];
  return [...(lines.Severe?.slice(0, MAX_LINES - fatal.length) ?? []), ...fatal];
}
