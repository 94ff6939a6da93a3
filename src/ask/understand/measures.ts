// Plans the questions that are about figures: a reading, a comparison and a ranking.
import { conversion, standardUnit } from '../../core/units.ts';
import type { Measure } from '../../tools/site/measure.ts';
import type { Doubt } from '../plan.ts';
import type { Entry } from './catalogue.ts';
import { cued } from './intents.ts';
import { type Match, plainest, wordsIn } from './names.ts';
import type { Period } from './periods.ts';
import type { Intent } from './prompt.ts';
import {
  call,
  find,
  type Planned,
  pointsOf,
  type Question,
  type Statistic,
  spanOf,
  WHAT,
  whichOf,
} from './questions.ts';

const MOST_SHOWN = 20;
const STATISTICS = { peak: 'max', minimum: 'min', average: 'mean', total: 'total', history: 'summary' } as const;
const LOOSE_JOINTS = /^(?:with|to|from|off|above|below|over|under|at|(?:reach|match|cover|exceed)\w*)$/;
export const LOW =
  /\b(?:cold|cool|chill|low|small|dri|slow|quiet|empti)\w*(?:est|er)\b|\b(?:least|less|min|minimum|bottom|below|under)\b/;

function statisticOf({ text, periods }: Question, intent?: Intent): Statistic {
  const named =
    intent && intent in STATISTICS ? intent : cued(text, ['peak', 'minimum', 'average', 'total', 'history']);
  if (periods[0]?.isMoment) return 'mean';
  if (periods.length === 0 && (!named || named !== intent)) return 'now';
  return named ? STATISTICS[named as keyof typeof STATISTICS] : periods.length > 0 ? 'summary' : 'now';
}

function measureOf(entry: Entry, wanted: Statistic, period: Period | undefined): Measure {
  const adds =
    entry.type === 'boolean' ||
    !['temperature', 'humidity', 'co2', 'voltage', 'pressure'].some((each) => entry.meanings.has(each));
  const statistic = wanted === 'total' && !adds ? 'summary' : wanted;
  return { point: entry.id, statistic, ...(statistic === 'now' ? {} : spanOf(period)) };
}

/** A peak or a total with nothing named is the site's demand or energy. */
function orDemand(question: Question, statistic: Statistic, joints?: RegExp): Match[] | Doubt {
  const found = find(question, statistic, joints);
  if (!Array.isArray(found) || found.length > 0 || !(statistic === 'total' || /\bpeak|\bspike/.test(question.text)))
    return found;
  return find({ ...question, words: wordsIn('power', question.catalogue) }, statistic);
}

export function planRead(question: Question, intent: Intent): Planned {
  const statistic = statisticOf(question, intent === 'read' ? undefined : intent);
  const wanted = intent !== 'read' && statistic === 'now' ? 'summary' : statistic;
  const subjects = orDemand(question, wanted);
  if (!Array.isArray(subjects)) return { step: subjects };
  const asksState = /^(?:is|are|was)\b.*\b(?:on|off|open|closed|running)\b|\b(?:on|off)\?$/.test(question.text);
  const entries = subjects.flatMap((found) => {
    const switches = asksState ? found.entries.filter(({ type }) => type === 'boolean') : [];
    return switches.length > 0 ? plainest({ ...found, entries: switches }) : pointsOf(found, wanted);
  });
  if (entries.length === 0) return { step: WHAT };
  const isWhole =
    /\b(?:all|every|each)\b/.test(question.text) || new Set(entries.map(({ device }) => device)).size === 1;
  if (entries.length > (isWhole && wanted === 'now' ? 200 : MOST_SHOWN)) return { step: whichOf(entries) };
  const periods = question.periods.length > 0 ? question.periods.slice(0, 4) : [undefined];
  const measures = [...new Set(entries)].flatMap((entry) => periods.map((period) => measureOf(entry, wanted, period)));
  const [, scale] = /\bin (?:degrees )?(celsius|fahrenheit)\b/.exec(question.text) ?? [];
  for (const measure of scale ? measures : []) measure.unit = standardUnit(scale ?? '');
  return call({ tool: 'read_values', input: { measures } }, subjects.at(-1));
}

/** Over a span, things are compared by their total where they are used up, and else by their mean. */
function comparable(question: Question): Statistic {
  const statistic = statisticOf({ ...question, text: question.text.replace(/\b(?:high|low|most|least)\b/g, '') });
  return statistic !== 'summary' ? statistic : /\bdemand\b/.test(question.text) ? 'max' : 'mean';
}

export function planCompare(question: Question): Planned {
  const { text, periods, now, catalogue } = question;
  const statistic = comparable(question);
  let subjects = orDemand(question, statistic);
  if (periods.length < 2 && !(Array.isArray(subjects) && subjects.length > 1)) {
    const loose = find(question, statistic, LOOSE_JOINTS);
    if (Array.isArray(loose) && loose.length > 1) subjects = loose;
  }
  if (!Array.isArray(subjects)) return { step: subjects };
  const [first] = subjects;
  if (!first) return { step: WHAT };
  let entries = subjects.flatMap((found) => pointsOf(found, statistic === 'now' ? 'mean' : statistic));
  const zone = entries.find(({ role }) => role === 'heating' || role === 'cooling')?.zone;
  if (periods.length === 0 && subjects.length === 1 && entries.every(({ meanings }) => meanings.has('setpoint'))) {
    const used = first.used.filter(({ meaning }) => !/^(?:setpoint|heating|cooling)$/.test(meaning.join()));
    const quantity = entries[0]?.meanings.has('temperature') ? wordsIn('temperature', catalogue) : [];
    const measured = find({ ...question, words: [...used, ...quantity] });
    entries = [...(Array.isArray(measured) ? measured.flatMap((found) => pointsOf(found, 'mean')) : []), ...entries];
  }
  const [a, b, third] = [...new Set(entries)];
  const isOneZone = entries.every((entry) => entry.zone === zone);
  if (third && zone)
    return call(isOneZone ? { tool: 'explain_zone', input: { zone } } : { tool: 'check_comfort', input: {} }, first);
  if (b && subjects.length === 1 && periods.length > 1) return { step: whichOf(entries) };
  if (third) return planRank(question);
  if (a && b) {
    const input = { a: measureOf(a, statistic, periods[0]), b: measureOf(b, statistic, periods.at(-1)) };
    return call({ tool: 'compare_values', input }, first);
  }
  const [one, two] = periods;
  if (!a || !one) return planRead(question, 'read');
  const isLevel = statistic === 'mean' || /\bnow\b/.test(text);
  const present =
    isLevel && statistic !== 'total'
      ? measureOf(a, 'now', one)
      : measureOf(a, statistic, { from: now.startOf('day'), to: now });
  const input = { a: two ? measureOf(a, statistic, one) : present, b: measureOf(a, statistic, two ?? one) };
  return call({ tool: 'compare_values', input }, first);
}

export function planRank(question: Question): Planned {
  const { text, periods } = question;
  const order = LOW.test(text) ? 'lowest' : 'highest';
  const named = periods.length === 0 ? undefined : cued(text, ['average', 'total']);
  const statistic =
    periods.length === 0
      ? 'now'
      : named === 'total'
        ? 'total'
        : named || periods[0]?.isMoment
          ? 'mean'
          : order === 'lowest'
            ? 'min'
            : 'max';
  const count = /\b(?:top|bottom) (\d\d?)\b|\b(?<!(?:floor|zone|room|and|or) )(\d\d?) (?=\w+est\b)/.exec(text);
  const words = question.words.filter((word) => !count || word.text !== (count[1] ?? count[2]));
  const subjects = find({ ...question, words, topic: question.continues ? question.topic : undefined }, statistic);
  if (!Array.isArray(subjects)) return { step: subjects };
  const everyOwner = (found: Match): Entry[] =>
    [...Map.groupBy(found.entries, ({ zone, device }) => zone ?? device).values()].flatMap((entries) =>
      pointsOf({ entries, used: found.used }, statistic === 'now' ? 'mean' : statistic),
    );
  let entries = [
    ...new Set(subjects.flatMap((found) => (subjects.length > 1 ? pointsOf(found, statistic) : everyOwner(found)))),
  ];
  if (subjects.length === 1) {
    const [zones, submeters] = [
      entries.filter(({ role }) => role === 'temperature'),
      entries.filter(({ meanings }) => !meanings.has('main')),
    ];
    entries = [zones, submeters].find((some) => some.length > 1) ?? entries;
  }
  const unit = entries[0]?.unit;
  const points = entries.filter((entry) => !unit || !entry.unit || conversion(entry.unit, unit)).map(({ id }) => id);
  if (points.length === 0) return { step: WHAT };
  if (points.length === 1) return planRead(question, order === 'lowest' ? 'minimum' : 'peak');
  const shown = Number(count?.[1] ?? count?.[2]) || (/\b(?:rank|sort)/.test(text) ? MOST_SHOWN : 3);
  return call(
    { tool: 'rank_points', input: { points, order, statistic, ...spanOf(periods[0]), count: shown } },
    subjects[0],
  );
}
