import { isDeepStrictEqual } from 'node:util';
import type { DateTime } from 'luxon';
import type { Model, TurnOptions } from '../../core/model.ts';
import { declined, type Step, unclear } from '../plan.ts';
import type { Catalogue } from './catalogue.ts';
import { planRelease, planSet } from './changes.ts';
import { CHANGE_VERBS, CHOSEN, hasTerm } from './clauses.ts';
import { holdOf } from './hold.ts';
import { cued, opinionOf, priorOf, type Reading, type Signs, weigh } from './intents.ts';
import { planCompare, planRank, planRead } from './measures.ts';
import { isFullyNamed, match, type Word, withNamesJoined, wordsIn } from './names.ts';
import type { Present } from './numbers.ts';
import { objection, prohibition } from './objections.ts';
import { amountsIn, asOrder, switchIn } from './orders.ts';
import { OUT_OF_SCOPE, ownCommand, planLimits, planList, planState, planWho, planWhy } from './oversight.ts';
import { findPeriods, type Period } from './periods.ts';
import { INTENTS, type Intent } from './prompt.ts';
import { call, find, type Planned, type Question } from './questions.ts';
import { type Topic, topicOf } from './subjects.ts';
import { HINTS } from './vocabulary.ts';

/** What the step before leaves for the next. `moment` is when its minimum or maximum was. */
export type Thread = { topic?: Topic; intent?: Intent; periods?: Period[]; moment?: Period };

export type Setting = {
  /** The whole request, tidied. */
  request: string;
  catalogue: Catalogue;
  now: DateTime;
  present: Present;
  model?: Model;
  options: TurnOptions;
};

export type Interpretation = Planned & Reading & { periods: Period[]; isByModel?: boolean; modelProblem?: string };

/** Below this share, a rival reading that comes to another step is as good, and the user is asked. */
const SURE_ENOUGH: Partial<Record<Step['kind'], number>> = { call: 0.25, change: 0.5 };
/** With this share, and no word that they do not know, the rules do not wait for the model. */
const PLAIN = 0.75;
const UNSURE = unclear('I am not sure what you want. Can you put it another way?', '我不确定您的意思，能换个说法吗？');
const CONTINUES = /^(?:and|(?:and )?(?:what|how) about|(?:and )?(?:the )?same (?:for|in)|now for)\b/;
const SET_TO =
  /\bset (?:to|at|for)\b|(?<=\b(?:i|we|someone|somebody|who) )set\b|\baiming (?:for|at)\b|\b(?:supposed|meant) to be\b/g;
/** A reading with less of the belief than this is not worth planning. */
const LEAST_SHARE = 0.05;

/** After a question about the lobby, "who set it" and "humidity" are about the lobby. "Status" and "all zones" are not. */
function leansOnTopic(text: string, words: Word[]): boolean {
  if (/\b(?:it|its|there|that|their|them|same)\b/.test(text.replace(/\b(?:is|are) there\b/, ''))) return true;
  if (/\b(?:all|every\w*|each|any\w*|zones|rooms)\b/.test(text)) return false;
  return (
    /^(?:why|how come|who|limits?)\W*$/.test(text) ||
    new RegExp(`^(?:please )?(?:${CHANGE_VERBS}|release|undo|up|down)\\b(?! me)`).test(text) ||
    words.some((word) => word.kind === 'needed' || HINTS.has(word.text))
  );
}

function questionOf(text: string, thread: Thread, { catalogue, now, request }: Setting): Question & { doubt?: string } {
  const { periods, rest, doubt } = findPeriods(text, now);
  const continues = thread.intent !== undefined && CONTINUES.test(text);
  const earlier =
    /\b(?:at that (?:time|moment|point)|at the time|then)\b/.test(text) && thread.moment
      ? [thread.moment]
      : continues && !/\bnow\b/.test(text)
        ? thread.periods
        : [];
  const words = wordsIn(rest.replace(/,/g, ' and ').replace(SET_TO, 'setting'), catalogue);
  return {
    text,
    words,
    periods: periods.length > 0 ? periods : (earlier ?? []),
    now,
    catalogue,
    topic: continues || !request.startsWith(text) || leansOnTopic(text, words) ? thread.topic : undefined,
    continues,
    doubt,
  };
}

/** What a remark is about, so that the step after it can say "it". */
export function topicIn(text: string, thread: Thread, setting: Setting): Topic | undefined {
  const question = questionOf(
    text.replace(/\b(?:is|it'?s|at|only) -?[\d.]+ ?(?:°|deg\w*)? ?[cf]?\b/g, ''),
    {},
    setting,
  );
  // The patient of "a patient in room 4" is no unknown place.
  const words = question.words.filter(({ kind }, index, all) => kind !== 'strange' || all[index + 1]?.text !== 'in');
  const subjects = find({ ...question, words });
  // An unknown name must not let "it" fall back on an older subject.
  if (!Array.isArray(subjects) || subjects.length > 1) return undefined;
  return subjects[0] ? topicOf(subjects[0]) : thread.topic;
}

function signsOf(question: Question): Signs {
  const { text, words, periods, catalogue, now } = question;
  const subjects = find(question);
  const own = match(words, catalogue.entries);
  const order = asOrder(text);
  const hold = order === undefined ? undefined : holdOf(order, now);
  const rest = hold && 'rest' in hold ? hold.rest : (order ?? '');
  const amounts = amountsIn(rest);
  const isNumbered =
    own.entries.length > 0 && own.used.some(({ text: word }) => word === String(amounts.at(-1)?.value));
  // "Mean chiller 2 kW today" sets nothing to 2 kW.
  const isOfPast = periods.length > 0 && /^(?:mean|av|max|min|peak|highest|lowest|total)/.test(text);
  const hasValue =
    amounts.some(({ isMarked }) => isMarked) ||
    switchIn(rest) !== undefined ||
    (amounts.length > 0 &&
      !isNumbered &&
      /^(?:set|put|make|turn|change|pop|stick|try)\b|^\d\d (?:in|for) | \d\d[\s¤]*(?:please|pls)?$/.test(rest));
  return {
    text: periods.length > 0 ? text : withNamesJoined(text, catalogue),
    periods: periods.length,
    subjects: Array.isArray(subjects) ? subjects.length : Number(own.used.length > 0),
    isPlaced: (Array.isArray(subjects) ? subjects : []).some(({ entries, used }) =>
      entries.some((entry) => isFullyNamed(entry, used)),
    ),
    strangeWords: words.filter(({ kind }) => kind === 'strange').length,
    isOrder:
      !isOfPast &&
      order !== undefined &&
      (hasValue ||
        /^(?:set|raise|lower|drop|reduce|increase|decrease|turn|make|bump|double|halve|warmer|cooler)\b/.test(order)),
  };
}

function plan(intent: Intent, question: Question & { doubt?: string }, setting: Setting): Planned {
  if (intent === 'set' || intent === 'undo') {
    const step = objection(withNamesJoined(setting.request, setting.catalogue));
    if (step) return { step };
    return intent === 'set' ? planSet(question, setting.present) : planRelease(question);
  }
  if (intent === 'other') return { step: OUT_OF_SCOPE };
  if (question.doubt)
    return { step: unclear('Is the day or the month first? Name the month.', '日期不明确，请写明几月几日。') };
  if (
    question.periods.some(({ from, to }) => !(from < to)) ||
    /\b(?:tomorrow|tonight|forecast|going to|next (?:week|month|hour))\b/.test(question.text)
  ) {
    return { step: declined('I know only the present and the past.', '我只知道现在和过去的数据。') };
  }
  if (intent === 'alarms') return call({ tool: 'list_alarms', input: {} });
  if (intent === 'overrides') return call({ tool: 'list_holds', input: {} });
  if (intent === 'status') return planState(question, 'site_status');
  if (intent === 'comfort') return planState(question, 'check_comfort');
  // The highest of a kind of thing is a ranking, whether or not the model tells it from a peak.
  const isOfMany = (intent === 'peak' || intent === 'minimum') && CHOSEN.test(question.text);
  if (isOfMany && question.periods.length === 0 && !hasTerm(question.text.replace(CHOSEN, '')))
    return planRank(question);
  const planners = {
    compare: planCompare,
    rank: planRank,
    why: planWhy,
    who: planWho,
    limits: planLimits,
    list: planList,
  };
  return intent in planners ? planners[intent as keyof typeof planners](question) : planRead(question, intent);
}

/** Intents that come to the same step, as `read` and `history` do for a span, count as one. */
function likeliest(readings: Reading[], planFor: (intent: Intent) => Planned): Planned & Reading {
  const plans = readings
    .filter(({ share }, index) => index === 0 || share >= LEAST_SHARE)
    .map((reading) => ({ ...reading, ...planFor(reading.intent) }));
  const shareOf = (step: Step): number =>
    plans.reduce((sum, each) => sum + (isDeepStrictEqual(each.step, step) ? each.share : 0), 0);
  return plans.map((each) => ({ ...each, share: shareOf(each.step) })).reduce((a, b) => (b.share > a.share ? b : a));
}

/** Code finds the names, amounts and times. The model only helps to choose what is wanted of them. */
export async function interpret(text: string, thread: Thread, setting: Setting): Promise<Interpretation> {
  const question = questionOf(text, thread, setting);
  const { periods } = question;
  const command = ownCommand(text) ?? prohibition(text);
  if (command) return { step: command, intent: 'other', share: 1, periods };
  const signs = signsOf(question);
  if (question.continues && thread.intent && !signs.isOrder && !cued(text, INTENTS)) {
    const intent = thread.intent === 'set' || thread.intent === 'undo' ? 'set' : thread.intent;
    return { ...plan(intent, question, setting), intent, share: 1, periods };
  }
  const prior = priorOf(signs);
  const planFor = (each: Intent): Planned => plan(each, question, setting);
  const byRules = likeliest(weigh(prior, undefined), planFor);
  const isPlain = byRules.share >= PLAIN && signs.strangeWords === 0 && byRules.step.kind !== 'declined';
  const opinion = isPlain ? undefined : setting.model && (await opinionOf(setting.model, text, setting.options));
  const meaning = opinion instanceof Map ? likeliest(weigh(prior, opinion), planFor) : byRules;
  const isUnsure = meaning.share < (SURE_ENOUGH[meaning.step.kind] ?? 0);
  return {
    ...meaning,
    step: isUnsure ? UNSURE : meaning.step,
    periods,
    isByModel: opinion instanceof Map,
    modelProblem: typeof opinion === 'string' ? opinion : undefined,
  };
}
