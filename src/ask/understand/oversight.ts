// Plans the questions that are about control, and about the site as a whole.

import { type Doubt, declined, type Step } from '../plan.ts';
import type { Entry } from './catalogue.ts';
import { cued } from './intents.ts';
import { planRead } from './measures.ts';
import { bestNamed, isFullyNamed, type Match, plainest, quantityWords } from './names.ts';
import { call, find, type Planned, type Question, spanOf, WHAT, whichOf } from './questions.ts';

const MOST_EXPLAINED = 20;
const OF_CLIMATE = /^(?:temperature|heating|cooling|air)$/;

/** The zone whose climate a subject is about, if it is about one. */
function zoneOf(found: Match | undefined): string | undefined {
  if (
    !found ||
    !quantityWords(found).every(({ meaning, kind }) => kind !== 'needed' || OF_CLIMATE.test(meaning.join()))
  )
    return undefined;
  const [zone, other] = new Set(bestNamed(found).map((entry) => entry.zone));
  return other === undefined && bestNamed(found).every((entry) => entry.zone) ? zone : undefined;
}

/** Those of a subject's points that can be written, where it has any: the lobby's limits are its setpoint's. */
function controlled(subjects: Match[]): Entry[] {
  return subjects.flatMap((found) => {
    const entries = bestNamed(found).filter(({ limit }) => limit);
    if (entries.length === 0) return plainest(found);
    return quantityWords(found).length === 0 ? entries : plainest({ ...found, entries });
  });
}

function aboutPoints(subjects: Match[] | Doubt, plan: (points: string[]) => Planned): Planned {
  if (!Array.isArray(subjects)) return { step: subjects };
  const entries = controlled(subjects);
  if (entries.length === 0) return { step: WHAT };
  if (entries.length > MOST_EXPLAINED) return { step: whichOf(entries) };
  return { ...plan(entries.map(({ id }) => id)), about: subjects.at(-1) };
}

export function planWhy(question: Question): Planned {
  // A zone that is off its setpoint needs explaining, and not the setpoint.
  const isOff = cued(question.text, ['compare']) !== undefined;
  const subjects = find({
    ...question,
    words: question.words.filter(({ meaning }) => !isOff || meaning[0] !== 'setpoint'),
  });
  const found = Array.isArray(subjects) ? subjects.at(-1) : undefined;
  const zone = /\b(?:refused|rejected|clamped|change|write|override|can'?t i|cannot i)\b/.test(question.text)
    ? undefined
    : zoneOf(found);
  if (zone) return call({ tool: 'explain_zone', input: { zone } }, found);
  if (
    Array.isArray(subjects) &&
    !found?.used.some(({ kind }) => kind === 'needed') &&
    !found?.entries.some((entry) => isFullyNamed(entry, found.used))
  ) {
    return call({ tool: found ? 'check_comfort' : 'site_status', input: {} });
  }
  return aboutPoints(subjects, (points) => call({ tool: 'explain_points', input: { points } }));
}

export function planWho(question: Question): Planned {
  const subjects = find(question);
  const span = spanOf(question.periods[0]);
  const isPlaced = (found: Match): boolean =>
    (plainest(found).length === 1 && found.used.some(({ kind }) => kind === 'needed')) ||
    found.entries.some((entry) => isFullyNamed(entry, found.used));
  if (Array.isArray(subjects) && !subjects.some(isPlaced)) return call({ tool: 'list_changes', input: span });
  const wantsList = span.from !== undefined || /\b(?:changes|writes|log|audit|history)\b/.test(question.text);
  return aboutPoints(subjects, (points) =>
    call(
      wantsList ? { tool: 'list_changes', input: { points, ...span } } : { tool: 'explain_points', input: { points } },
    ),
  );
}

export function planLimits(question: Question): Planned {
  const subjects = find(question);
  const isBare = Array.isArray(subjects) && subjects.length === 0;
  const all = [{ entries: question.catalogue.entries, used: [] }];
  const isOfSize = /\b(?:high|low|max|min)/.test(question.text);
  const sized = (found: Match): Match => ({
    ...found,
    entries: found.entries.filter(({ type }) => !isOfSize || type === 'number'),
  });
  return aboutPoints(isBare ? all : Array.isArray(subjects) ? subjects.map(sized) : subjects, (points) =>
    call({ tool: 'read_limits', input: { points } }),
  );
}

/** Of one zone or device these are questions about it, and else about the site. */
export function planState(question: Question, tool: 'site_status' | 'check_comfort'): Planned {
  const subjects = find(question);
  if (!Array.isArray(subjects)) return tool === 'site_status' ? call({ tool, input: {} }) : { step: subjects };
  const [found] = subjects;
  const isOfLinks = /line\b|comm|connect|respond|reachable|talking|stale|\b(?:up|down|system|site|gateway)\b/.test(
    question.text,
  );
  const isPlaced = found?.entries.some((entry) => isFullyNamed(entry, found.used));
  if (!isPlaced || (isOfLinks && tool === 'site_status')) return call({ tool, input: {} });
  const zone = zoneOf(found);
  return zone ? call({ tool: 'explain_zone', input: { zone } }, found) : planRead(question, 'read');
}

export function planList(question: Question): Planned {
  const subjects = find(question);
  const narrows = ({ kind, meaning }: Match['used'][number]): boolean => kind === 'needed' && meaning[0] !== 'zone';
  if (Array.isArray(subjects) && subjects.some(({ used }) => used.some(narrows))) return planRead(question, 'read');
  const of = /\b(?:zone|room|area|space)s?\b/.test(question.text)
    ? 'zones'
    : /\b(?:point|sensor)s\b/.test(question.text)
      ? 'points'
      : 'devices';
  return call({ tool: 'list_names', input: { of } });
}

const COMMANDS: [RegExp, string][] = [
  [/^(?:please )?(?:halt|emergency stop|e-?stop|stop (?:everything|all)\b)/, 'gridwarden halt'],
  [/^(?:please )?(?:resume|unhalt)(?: (?:the )?(?:site|control|everything))?\W*$/, 'gridwarden resume'],
  [/^(?:please )?(?:ack|acknowledge|silence|clear|reset|mute)\b.*\balarm/, 'gridwarden alarms ack ID'],
  [/^(?:please )?(?:approve|deny)\b/, 'gridwarden approve ID'],
  [/^(?:please )?(?:pause|stop|resume|restart|start)\b.*\bagent/, 'gridwarden agent --help'],
];

/** What has a command of its own is not done on a reading of words. */
export function ownCommand(text: string): Step | undefined {
  const [, command] = COMMANDS.find(([pattern]) => pattern.test(text)) ?? [];
  if (command) return declined(`Nothing was done. For that, run "${command}".`, `未执行任何操作。请运行“${command}”。`);
  return undefined;
}

export const OUT_OF_SCOPE = declined(
  'I can only read values and their history, compare and rank them, explain a zone or a point, show limits, alarms, holds and status, and set or release a point. Try "which zone is coldest?" or "peak demand last week".',
  '我只能读取数值及其历史、比较和排序、解释区域或点位、显示限值、报警、保持和状态，以及设定或释放点位。例如“哪个区域最冷”或“上周的峰值需量”。',
);
