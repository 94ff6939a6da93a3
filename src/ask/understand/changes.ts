// Turns an order into writes. Every doubt here ends in a question: a wrong change is worse than none.
import { formatValue, type PointId, type Value } from '../../core/point.ts';
import { conversion, standardUnit } from '../../core/units.ts';
import { without } from '../../language/words.ts';
import { type Change, type Doubt, unclear } from '../plan.ts';
import type { Entry } from './catalogue.ts';
import { bestNamed, isFullyNamed, type Match, plainest, quantityWords, type Word, wordsIn } from './names.ts';
import { type Amount, amountsIn, asOrder, holdOf, switchIn } from './orders.ts';
import { type Planned, type Question, whichOf } from './questions.ts';
import { subjectsOf, topicOf } from './subjects.ts';
import { HINTS, OF_ORDERS } from './vocabulary.ts';

export type Present = (point: PointId) => Value | undefined;
type Write = Extract<Change, { action: 'set' }>['writes'][number];
type Target = { entry: Entry; found: Match };

const MOST_WRITES = 100;
/** No room is kept this warm in °C, so a bare number above it is in °F. */
const MOST_CELSIUS = 45;
const LEAST_CELSIUS = 8;
/** Whoever says "turn the lobby up 23" does not mean a step. */
const MOST_STEP = 10;
const WHAT_TO = unclear('To what value, or by how much?', '要设为多少，或者调整多少？', true);
const WHICH = unclear('Which zone, device or point should be changed?', '要更改哪个区域、设备或点位？', true);
const GENERIC = /^(?:state|power|on|control|output|status|setpoint|start)$/;
/** "Open the bar at 5" sets no temperature. */
const NOT_OF_HEAT = /^(?:open (?=the)|close|shut|start|stop|move|add|give)\b/;
/** These add nothing to a point that is already found. The "heat" of a zone that only cools would. */
const IDLE_HINT = /^(?:temperature|setpoint|thermostat|state|position|percent|current)$/;
const RELEASES =
  /\b(?:release|relinquish|undo|revert|cancel|clear|remove|end|restore|resume|reset|back|auto\w*|overrides?|holds?|let)\b/;
const INVERTED = /^(?:disabled?|inhibit|lockout|lock|off|stop|not|no|bypass|block|pause)$/;

function isDoubt<Other extends object>(result: Other | Doubt): result is Doubt {
  return 'kind' in result && result.kind === 'unclear';
}

/** Every point that an order may be about, in groups of which each must come to one point. */
function groupsOf(text: string, question: Question, fits: (entry: Entry) => boolean): Match[] | Doubt {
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
  const odd = oddWord(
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
function candidatesOf(found: Match): Entry[] {
  const named = bestNamed(found);
  const sides = named.filter(({ role }) => role === 'heating' || role === 'cooling');
  if (sides.length > 0) return sides;
  const isOnePlace = new Set(named.map(({ zone, device }) => zone ?? device)).size === 1;
  return isOnePlace && quantityWords(found).length > 0 ? plainest(found) : named;
}

/** Of heating and cooling: the one whose range holds the value, or else the one that is at work and is nearer to it. */
function sideOf(sides: Entry[], amount: Amount, question: Question, present: Present): Entry | undefined {
  const [a, b, third] = sides;
  if (!a?.role || !b?.role || third || a.zone !== b.zone) return b ? undefined : a;
  const nearest = (to: Value | undefined): Entry | undefined => {
    const [fromA, fromB] = [a, b].map(({ id }) => Math.abs(Number(present(id)) - Number(to)));
    return Number(fromA) < Number(fromB) ? a : Number(fromB) < Number(fromA) ? b : undefined;
  };
  const [verb] = /^(?:heat|cool)\b/.exec(asOrder(question.text) ?? '') ?? [];
  if (verb && !amount.by) return sides.find(({ role }) => role?.startsWith(verb));
  const working = nearest(present(question.catalogue.zones.get(a.zone ?? '')?.temperature ?? ''));
  if (amount.by) return working;
  const write = writeOf(a, amount, present);
  const value = isDoubt(write) ? Number.NaN : Number(write.value);
  const [only, other] = sides.filter(
    ({ limit }) => limit && value >= (limit.min ?? value) && value <= (limit.max ?? value),
  );
  if (only && !other) return only;
  return !only ? nearest(value) : working === nearest(value) ? working : undefined;
}

function writeOf({ id, unit, role, meanings }: Entry, amount: Amount, present: Present): Write | Doubt {
  const own = standardUnit(unit ?? (role ? 'degC' : ''));
  const isTemperature = own.startsWith('deg') || (own === '' && meanings.has('temperature'));
  const isFahrenheit = role && !amount.by && amount.value > MOST_CELSIUS && (amount.unit ?? 'deg') === 'deg';
  const isOwn =
    amount.unit === undefined ||
    (isTemperature && (amount.unit === 'deg' || (amount.unit === 'K' && amount.by && own === 'degC')));
  const given = isFahrenheit ? 'degF' : isOwn ? own : (amount.unit ?? own);
  const change = own === '' && given === '%' ? { scale: 1, offset: 0 } : conversion(given, own);
  if (!change) {
    return unclear(
      `${id} is not in that unit. What value should it have${unit ? `, in ${unit}` : ''}?`,
      `${id} 不是这个单位。要设为多少？`,
    );
  }
  if (role && amount.by && amount.value > MOST_STEP) {
    return unclear(`To ${amount.value}, or by ${amount.value}? Say it again with "to".`, '请说明要设为多少。');
  }
  if (Number.isNaN(amount.value) || (amount.by && amount.value <= 0))
    return unclear('Up or down?', '调高还是调低？', true);
  const start = amount.by ? present(id) : change.offset;
  if (typeof start !== 'number') {
    return unclear(`${id} has no good reading to start from. To what value?`, `${id} 当前没有有效读数。要设为多少？`);
  }
  const exact = start + (amount.by ?? 1) * amount.value * change.scale;
  if (given === own) return { point: id, value: Number(exact.toPrecision(12)) };
  const typed = `${amount.by ? (amount.by > 0 ? '+' : '-') : ''}${formatValue(amount.value, given)}`;
  return { point: id, value: Number(isTemperature ? exact.toFixed(1) : exact.toPrecision(12)), typed };
}

function numeric(text: string, amount: Amount, question: Question, present: Present): Write[] | Doubt {
  const fits = ({ type, unit, role }: Entry): boolean =>
    type === 'number' &&
    (amount.unit === undefined ||
      !unit ||
      (amount.unit.startsWith('deg') || amount.unit === 'K'
        ? unit.startsWith('deg') || role !== undefined
        : conversion(amount.unit, unit) !== undefined));
  const groups = groupsOf(without(text, [amount]), question, fits);
  if (isDoubt(groups)) return groups;
  // To turn an air conditioner up is to turn its setpoint down, for some.
  if (amount.by && /\b(?:ac|a\/c|air ?con\w*)\b/.test(text) && !/\bset ?point|warmer|cooler|colder/.test(text))
    return WHAT_TO;
  return each(groups, (found) => {
    const candidates = candidatesOf(found);
    // No zone is kept below freezing, so "lab -1" is a step.
    const isStepDown = amount.value < 0 && !amount.isTarget && !amount.by && candidates.every(({ role }) => role);
    const meant: Amount = isStepDown ? { ...amount, value: -amount.value, by: -1 } : amount;
    const entry = sideOf(candidates, meant, question, present);
    // "Set it back 2 degrees" does not ask for frost, and "flats 11 to 14" may be a range.
    const isTooLow = entry?.role && !meant.by && !meant.isTarget && meant.value < LEAST_CELSIUS;
    if (isTooLow || /[a-z]s \d+ to ¤/.test(without(text, [amount]))) return WHAT_TO;
    const isOfSomethingElse =
      entry?.role && !amount.unit && quantityWords(found).length === 0 && NOT_OF_HEAT.test(text);
    if (isOfSomethingElse) return whichOf(candidates);
    return entry ? writeOf(entry, meant, present) : whichOf(candidates);
  });
}

function each(groups: Match[], plan: (found: Match) => Write | Doubt): Write[] | Doubt {
  const results = groups.map(plan);
  return results.find(isDoubt) ?? (results as Write[]);
}

function single(found: Match): Target | Doubt {
  const candidates = candidatesOf(found);
  const [entry, other] = candidates;
  return entry && !other ? { entry, found } : whichOf(candidates);
}

function switched(text: string, wish: boolean | 'open' | 'close', question: Question): Write[] | Doubt {
  const groups = groupsOf(text, question, ({ type }) => type === 'boolean');
  if (isDoubt(groups)) return groups;
  return each(groups, (found) => {
    const target = single(found);
    if (isDoubt(target)) return target;
    const { id, own } = target.entry;
    // "Turn off the gym" may not mean its lights, and "on" for `pump.inhibit` may mean either value.
    if (quantityWords(found).length === 0 && !own.every((word) => GENERIC.test(word))) return whichOf([target.entry]);
    const isOpenTrue = own.includes('open') ? true : own.some((word) => word.startsWith('close')) ? false : undefined;
    const value =
      typeof wish === 'boolean' ? wish : isOpenTrue === undefined ? undefined : (wish === 'open') === isOpenTrue;
    const isTurnedRound =
      own.some((word) => INVERTED.test(word)) || (typeof wish === 'boolean' && isOpenTrue !== undefined);
    if (value !== undefined && (!isTurnedRound || /\b(?:true|false)\b/.test(text))) return { point: id, value };
    return unclear(`Should ${id} be true or false?`, `${id} 应为 true 还是 false？`, true);
  });
}

/** A point that holds one of a few texts, such as a mode. */
function chosen(text: string, question: Question): Write[] | Doubt | undefined {
  const [tail = '', word] = /\b(?:to|in|into|on) ([a-z_]+)(?: mode)?[\s¤.]*(?:please|pls)?$/.exec(text) ?? [];
  const valueIn = ({ values }: Entry): string | undefined => values?.find((value) => value.toLowerCase() === word);
  if (!question.catalogue.entries.some(valueIn)) return undefined;
  const groups = groupsOf(text.slice(0, -tail.length), question, (entry) => valueIn(entry) !== undefined);
  if (isDoubt(groups)) return undefined;
  return each(groups, (found) => {
    const target = single(found);
    return isDoubt(target) ? target : { point: target.entry.id, value: valueIn(target.entry) ?? '' };
  });
}

function writesOf(order: string, question: Question, present: Present): Write[] | Doubt {
  const text = order.replace(/\bfrom [\d.]+ ?(?:°|deg\w*|%)? ?[cf]?(?= (?:up |down )?to )/, '');
  const amounts = amountsIn(text);
  const marked = amounts.filter(({ isMarked }) => isMarked);
  if (marked.length > 1) {
    const parts = text.split(/,? and |, /);
    if (parts.length !== marked.length || marked.some(({ by }) => by))
      return unclear('Which value is meant? Give one change at a time.', '指的是哪个数值？请一次只给一个更改。');
    // In "the lab's heating to 20 and cooling to 25", the second part is about the lab too.
    const first = writesOf(parts[0] ?? '', question, present);
    const about = isDoubt(first) || first.length > 1 ? undefined : aboutOf(first[0]?.point, question);
    const later = { ...question, topic: about && topicOf(about) };
    const results = [first, ...parts.slice(1).map((part) => writesOf(part, later, present))];
    return results.find(isDoubt) ?? (results as Write[][]).flat();
  }
  const wish = switchIn(text);
  const choice = marked.length === 0 ? chosen(text, question) : undefined;
  if (choice) return choice;
  if (marked.length === 0 && wish !== undefined && !/\bon \d+\W*$/.test(text)) return switched(text, wish, question);
  const amount = marked[0] ?? amounts.at(-1);
  // The last number of "turn up zone 2" is its name.
  const isName =
    amount &&
    !amount.isMarked &&
    wordsIn(text.slice(0, amount.end), question.catalogue)
      .slice(-1)
      .some(
        ({ counts, text: digits }) =>
          question.catalogue.pairs.has(`${counts} ${digits}`) || /^(?:zone|floor|and)$/.test(counts ?? ''),
      );
  if (amount && !isName) return numeric(text, amount, question, present);
  const groups = groupsOf(text, question, () => true);
  return isDoubt(groups) ? groups : WHAT_TO;
}

export function planSet(question: Question, present: Present): Planned {
  const order = asOrder(question.text);
  if (order === undefined)
    return {
      step: unclear(
        'Do you want something changed? Then say "set", what, and to what.',
        '是要更改吗？请说明把什么设为多少。',
      ),
    };
  const hold = holdOf(order, question.now);
  if ('kind' in hold) return { step: hold };
  const writes = writesOf(hold.rest, question, present);
  if (isDoubt(writes)) return { step: writes };
  if (writes.length > MOST_WRITES || new Set(writes.map(({ point }) => point)).size < writes.length) {
    return {
      step: unclear(
        `A change takes up to ${MOST_WRITES} points, each once. Which are meant?`,
        `一次最多更改 ${MOST_WRITES} 个点位，且不能重复。指的是哪些？`,
      ),
    };
  }
  return {
    step: { kind: 'change', change: { action: 'set', writes, hold_ms: hold.holdMs } },
    about: aboutOf(writes[0]?.point, question),
  };
}

export function planRelease(question: Question): Planned {
  if (!RELEASES.test(question.text)) {
    return {
      step: unclear('Should a hold end? Then say "release", and what.', '是要取消保持吗？请说明释放哪个点位。'),
    };
  }
  const hold = holdOf(question.text, question.now);
  if ('kind' in hold) return { step: hold };
  const groups = groupsOf(
    hold.rest.replace(
      /\b(?:return|back|auto\w*|normal|default|schedule|control|relinquish|lift|end)\b(?! (?:office|room|air|temp))/g,
      '',
    ),
    question,
    () => true,
  );
  if (isDoubt(groups)) return { step: groups };
  const vague = groups.find(
    (found) =>
      !found.entries.some((entry) => isFullyNamed(entry, found.used)) &&
      new Set(found.entries.map(({ device }) => device)).size > 1,
  );
  const points = groups.flatMap(candidatesOf).map(({ id }) => id);
  if (vague || points.length > MOST_WRITES) return { step: whichOf(groups.flatMap(candidatesOf)) };
  return { step: { kind: 'change', change: { action: 'release', points } }, about: groups.at(-1) };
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
