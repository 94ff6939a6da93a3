import { type Doubt, isDoubt, unclear } from '../plan.ts';
import type { Entry } from './catalogue.ts';
import { holdOf } from './hold.ts';
import { isFullyNamed, quantityWords, wordsIn } from './names.ts';
import { numeric, type Present, WHAT_TO } from './numbers.ts';
import { amountsIn, asOrder, switchIn } from './orders.ts';
import { type Planned, type Question, whichOf } from './questions.ts';
import { topicOf } from './subjects.ts';
import { aboutOf, candidatesOf, each, groupsOf, single, type Write } from './targets.ts';

const MOST_WRITES = 100;
const GENERIC = /^(?:state|power|on|control|output|status|setpoint|start)$/;
const RELEASES =
  /\b(?:release|relinquish|undo|revert|cancel|clear|remove|end|restore|resume|reset|back|auto\w*|overrides?|holds?|let)\b/;
const RELEASE_OR_NOT = unclear(
  'Should a hold end? Then say "release", and what.',
  '是要取消保持吗？请说明释放哪个点位。',
);
export const ONE_AT_A_TIME = unclear('Give one change at a time.', '请一次只给一个更改。');
const PARTS = /,? and |, /;
const OWN_VERB = /^(?:leave|keep|hold|let|restore|resume|reset|cancel|turn|switch)\b/;
const SIDE = /\b(?:heat|cool|htg|clg)/;
const INVERTED = /^(?:disabled?|inhibit|lockout|lock|off|stop|not|no|bypass|block|pause)$/;

function switched(text: string, wish: boolean | 'open' | 'close', question: Question): Write[] | Doubt {
  // "Off" may be said of the hold, and not of the plant.
  if (wish === false && /. (?:override|hold|hand|manual|lease|agent|control)\b/.test(text)) return RELEASE_OR_NOT;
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

/** In "stop pump 1 and start pump 2" each part says what it wants. In "stop pump 1 and pump 2" one speaks for both. */
function mixed(text: string, question: Question): Write[] | Doubt | undefined {
  const parts = text.split(PARTS).map((part, index) => {
    const hasValue = amountsIn(part).some(({ isMarked }) => isMarked);
    const wish = hasValue ? undefined : switchIn(part);
    return { part, wish, kind: hasValue ? 'value' : (wish ?? (index > 0 && OWN_VERB.test(part) ? part : undefined)) };
  });
  if (new Set(parts.flatMap(({ kind }) => kind ?? [])).size < 2) return undefined;
  const results = parts.map(({ part, wish }) => (wish === undefined ? ONE_AT_A_TIME : switched(part, wish, question)));
  return results.find(isDoubt) ?? (results as Write[][]).flat();
}

/** Each part has a value of its own. */
function several([lead = '', ...rest]: string[], question: Question, present: Present): Write[] | Doubt {
  const first = writesOf(lead, question, present);
  if (isDoubt(first)) return first;
  // In "the lab's heating to 20 and cooling to 25", the second part is about the lab too.
  const about = first.length > 1 ? undefined : aboutOf(first[0]?.point, question);
  const roleOf = ({ point }: Write): Entry['role'] => question.catalogue.byId.get(point.toLowerCase())?.role;
  const named = SIDE.test(lead) ? first.map(roleOf)[0] : undefined;
  const results = rest.map((part) => {
    const writes = writesOf(part, { ...question, topic: about && topicOf(about) }, present);
    // "The lab's heating to 19 and the office to 25" may mean the office's heating, though 25 fits its cooling.
    const isOtherSide = (write: Write): boolean => (roleOf(write) ?? named) !== named;
    return named && !SIDE.test(part) && !isDoubt(writes) && writes.some(isOtherSide) ? ONE_AT_A_TIME : writes;
  });
  return results.find(isDoubt) ?? [first, ...(results as Write[][])].flat();
}

function writesOf(order: string, question: Question, present: Present): Write[] | Doubt {
  const text = order.replace(/\bfrom (?:[\d.]+ ?(?:°|deg\w*|%)? ?[cf]?|on|off|true|false)(?= (?:up |down )?to )/, '');
  const apart = mixed(text, question);
  if (apart) return apart;
  const amounts = amountsIn(text);
  const marked = amounts.filter(({ isMarked }) => isMarked);
  if (marked.length > 1) {
    const parts = text.split(PARTS);
    if (parts.length !== marked.length || marked.some(({ by }) => by))
      return unclear('Which value is meant? Give one change at a time.', '指的是哪个数值？请一次只给一个更改。');
    return several(parts, question, present);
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
  if (!RELEASES.test(question.text)) return { step: RELEASE_OR_NOT };
  const [, ...others] = question.text.split(PARTS);
  const isOwnOrder = (part: string): boolean => OWN_VERB.test(part) || switchIn(part) !== undefined;
  if (others.some(isOwnOrder)) return { step: ONE_AT_A_TIME };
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
