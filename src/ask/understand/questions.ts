// What a question is about, for every planner of one.
import type { DateTime } from 'luxon';
import { isoTime } from '../../core/clock.ts';
import { listSome } from '../../core/text.ts';
import type { Measure } from '../../tools/site/measure.ts';
import { type Call, type Doubt, type Step, unclear } from '../plan.ts';
import type { Catalogue, Entry } from './catalogue.ts';
import { bestNamed, type Match, plainest, quantityWords, type Word, withoutAmounts, wordsIn } from './names.ts';
import type { Period } from './periods.ts';
import { borrow, subjectsOf, type Topic } from './subjects.ts';

/** A clause, taken apart. One that `continues` the step before, as "and the lab?" does, keeps its quantity. */
export type Question = {
  text: string;
  words: Word[];
  periods: Period[];
  now: DateTime;
  catalogue: Catalogue;
  topic?: Topic;
  continues: boolean;
};

/** `about` is what a later "it" will mean. */
export type Planned = { step: Step; about?: Match };

export type Statistic = Measure['statistic'];

export function call(tool: Call, about?: Match): Planned {
  return { step: { kind: 'call', ...tool }, about };
}

export function spanOf(period: Period | undefined): { from?: string; to?: string } {
  return period ? { from: isoTime(period.from.toMillis()), to: isoTime(period.to.toMillis()) } : {};
}

export function whichOf(entries: Entry[]): Doubt {
  const ids = entries.map(({ id }) => id);
  const zh = `${ids.slice(0, 6).join('、')}${ids.length > 6 ? ' 等' : ''}`;
  return unclear(`Which do you mean: ${listSome(ids, 6)}?`, `您指的是哪一个：${zh}？`, true);
}

export const WHAT = unclear('Which zone, device or point do you mean?', '您指的是哪个区域、设备或点位？', true);

/** What a question is about. A number is part of a name if it can be, and the 25 of "is the lobby above 25" cannot. */
export function find(question: Question, statistic: Statistic = 'now', joints?: RegExp): Match[] | Doubt {
  const found = findAsWorded(question, statistic, joints);
  const words = withoutAmounts(question.words);
  if (Array.isArray(found) || words.length === question.words.length) return found;
  const rest = findAsWorded({ ...question, words }, statistic, joints);
  return Array.isArray(rest) && rest.length > 0 ? rest : found;
}

/** "Usage" is an energy where it is added up, and a power where it is not. Either stands in for the other. */
function findAsWorded(question: Question, statistic: Statistic, joints?: RegExp): Match[] | Doubt {
  const { words, catalogue, topic, continues, text } = question;
  const isUsage = ({ meaning }: Word): boolean => /^(?:usage|power|energy)$/.test(meaning.join());
  const isExact = statistic === 'now' && words.some(({ meaning }) => meaning[0] === 'energy');
  const extra = /\b(?:generat(?!or)|produc)/.test(text)
    ? wordsIn('solar', catalogue).map((word): Word => ({ ...word, kind: 'optional' }))
    : [];
  const tries = (statistic === 'total' || isExact ? ['energy', 'power'] : ['power', 'energy']).map((quantity) => {
    const recast = (word: Word): Word =>
      isUsage(word) && !(word.meaning[0] === quantity) ? { ...word, text: quantity, meaning: [quantity] } : word;
    const own = topic && { place: topic.place, quantity: topic.quantity.map(recast) };
    const found = subjectsOf([...words.map(recast), ...extra], {
      among: catalogue.entries,
      catalogue,
      topic: own,
      joints,
    });
    if (!Array.isArray(found) || !own || !continues) return found;
    return found.map((each) =>
      quantityWords(each).length === 0 ? borrow(each, { place: [], quantity: own.quantity }) : each,
    );
  });
  const fits = (found: Match[] | Doubt): boolean =>
    Array.isArray(found) && found.some(({ used }) => used.some(isUsage));
  return tries.find(fits) ?? tries[0] ?? [];
}

/** The points that a subject comes to. With no quantity, a zone means its temperature and a device all its points. */
export function pointsOf(found: Match, statistic: Statistic): Entry[] {
  if (quantityWords(found).length > 0) return plainest(found);
  const named = bestNamed(found);
  const having = (meaning: string): Entry[] =>
    plainest({
      entries: named.filter(({ meanings }) => meanings.has(meaning)),
      used: [...found.used, { text: meaning, meaning: [meaning], kind: 'optional' }],
    });
  const choices = [
    statistic === 'total' ? having('energy') : [],
    statistic === 'total' ? having('power') : [],
    named.filter(({ role }) => role === 'temperature'),
    statistic === 'now' || named.some(({ isMain }) => isMain) ? [] : having('soc'),
    statistic === 'now' ? [] : having('power'),
  ];
  return choices.find((entries) => entries.length > 0) ?? named;
}
