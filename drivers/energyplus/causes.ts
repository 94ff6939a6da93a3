const MAX_LINES = 8;
const MAX_WIDTH = 300;
const ENTRY = /^\s*\*\*\s*(Warning|Severe|Fatal|~~~)\s*\*\*\s*(.*)/;

/** The lines of an eplusout.err by their level. One that continues another starts with a space. */
function entries(report: string): Record<string, string[]> {
  const lines: Record<string, string[]> = { Warning: [], Severe: [], Fatal: [] };
  let level = 'Warning';
  for (const line of report.split('\n')) {
    const [, mark, text = ''] = ENTRY.exec(line) ?? [];
    if (mark === undefined) continue;
    if (mark !== '~~~') level = mark;
    const shown = text.replace(/\p{Cc}/gu, ' ').trim();
    lines[level]?.push(`${mark === '~~~' ? ' ' : `${mark}:`} ${shown.slice(0, MAX_WIDTH)}`);
  }
  return lines;
}

/**
 * The few lines of an eplusout.err that say why a run ended: the first severe errors, and the fatal one. Later severe
 * errors mostly follow from the first.
 */
export function fatalCauses(report: string): string[] {
  const lines = entries(report);
  const fatal = lines.Fatal?.slice(0, 2) ?? [];
  return [...(lines.Severe?.slice(0, MAX_LINES - fatal.length) ?? []), ...fatal];
}

export type Warnings = {
  energyplus_warnings: number;
  energyplus_severe_errors: number;
  /** The first of those that differ, severe ones ahead of the rest. */
  energyplus_messages: string[];
};

/** From an eplusout.err. The last line of a run that ended well counts the repeats too, which it does not list. */
export function warningsIn(report: string): Warnings {
  const [, warnings, severe] = /Completed Successfully-- *(\d+) Warning; *(\d+) Severe/.exec(report) ?? [];
  const { Severe = [], Warning = [] } = entries(report);
  const headings = (lines: string[]): string[] => lines.filter((line) => !line.startsWith(' '));
  return {
    energyplus_warnings: Number(warnings ?? headings(Warning).length),
    energyplus_severe_errors: Number(severe ?? headings(Severe).length),
    energyplus_messages: [...new Set(headings([...Severe, ...Warning]))].slice(0, MAX_LINES),
  };
}
