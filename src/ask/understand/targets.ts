// Finds the points that an order is about.
import type { PointId } from '../../core/point.ts';
import { type Change, type Doubt, isDoubt, unclear } from '../plan.ts';
import type { Entry } from './catalogue.ts';
import { bestNamed, type Match, plainest, quantityWords, type Word, wordsIn } from './names.ts';
import { type Question, whichOf } from './questions.ts';
import { subjectsOf } from './subjects.ts';
import { HINTS, OF_ORDERS } from './vocabulary.ts';

export type Write = Extract<Change, { action: 'set' }>['writes'][number];
type Target = { entry: Entry; found: Match };

const WHICH = unclear('Which zone, device or point should be changed?', '要更改哪个区域、设备或点位？', true);
/** These add nothing to a point that is already found. The "heat" of a zone that only cools would. */
const IDLE_HINT = /^(?:temperature|setpoint|thermostat|state|position|percent|current)$/;

/** Every point that an order may be about, in groups of which each must come to one point. */
export function groupsOf(text: string, question: Question, fits: (entry: Entry) => boolean): Match[] | Doubt {
  const { catalogue, topic } = question;
  const words = wordsIn(
    text
      .replace(/,/g, ' and ')
      .replace(/^(?:limit|open|close|run|start|stop|switch|enable|speed|heat|cool|warm|set)\b(?! ?point)/, ''),
    catalogue,
  );
  const among = catalogue.entries.filter((entry) => (entry.limit || entry.writable) && fits(entry));
  const subjects = among.length === 0 ? [] : subjectsOf(words, { among, catalogue, topic });
  if (isDoubt(subjects)) return subjects;
  // Room 2-2 is not room 2.
  const doubled = words.find(({ text: n, counts }) => counts === n && !catalogue.pairs.has(`${n} ${n}`));
  const odd =
    doubled ??
    oddWord(
      words,
      subjects.flatMap(({ used }) => used),
    );
  if (odd)
    return unclear(
      `I do not know what "${odd.text}" refers to here. Which point should be changed?`,
      `我不清楚“${odd.text}”指什么。要更改哪个点位？`,
    );
  if (subjects.length === 0) return WHICH;
  if (!/\b(?:all|every|each|both|everywhere)\b/.test(text)) return subjects;
  return subjects.flatMap((found) =>
    [...Map.groupBy(bestNamed(found), ({ zone, device }) => zone ?? device).values()].map((entries) => ({
      entries,
      used: found.used,
    })),
  );
}

/** Every word of an order must be accounted for: "at sunset", "remind me" and "the back office" each change it. */
function oddWord(words: Word[], used: Word[]): Word | undefined {
  return words.find((word, index) => {
    if (used.includes(word) || word.kind === 'needed') return false;
    if (HINTS.has(word.text)) return !IDLE_HINT.test(word.meaning.join());
    const isInName = words[index - 1]?.text === 'the' && used.includes(words[index + 1] ?? word);
    return isInName ? !/^(?:entire|manual|override|hold|lease|current)$/.test(word.text) : !OF_ORDERS.has(word.text);
  });
}

/** A zone's own setpoints come before its other points. Else the words must leave one point, in one place. */
export function candidatesOf(found: Match): Entry[] {
  const named = bestNamed(found);
  const sides = named.filter(({ role }) => role === 'heating' || role === 'cooling');
  if (sides.length > 0) return sides;
  const isOnePlace = new Set(named.map(({ zone, device }) => zone ?? device)).size === 1;
  return isOnePlace && quantityWords(found).length > 0 ? plainest(found) : named;
}

export function each(groups: Match[], plan: (found: Match) => Write | Doubt): Write[] | Doubt {
  const results = groups.map(plan);
  return results.find(isDoubt) ?? (results as Write[]);
}

export function single(found: Match): Target | Doubt {
  const candidates = candidatesOf(found);
  const [entry, other] = candidates;
  return entry && !other ? { entry, found } : whichOf(candidates);
}

/** A point's zone or device, for a later "it". */
export function aboutOf(
  point: PointId | undefined,
  { catalogue }: Pick<Question, 'catalogue'>,
  quantity: Word[] = [],
): Match | undefined {
  const entry = catalogue.byId.get(point?.toLowerCase() ?? '');
  if (!entry) return undefined;
  const place = wordsIn(entry.zone ?? entry.device, catalogue).map((word): Word => ({ ...word, kind: 'needed' }));
  return { entries: [entry], used: [...place, ...quantity] };
}
