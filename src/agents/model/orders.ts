// The changes that a request spells out. A model may propose these and no others, whatever a tool has told it.
import { SIDES } from '../../building/zone.ts';
import { parseDuration } from '../../core/duration.ts';
import type { PointId } from '../../core/point.ts';
import type { Write } from '../../core/proposal.ts';
import { conversion } from '../../core/units.ts';
import type { SiteFacts } from '../runtime/agent.ts';
import { wordsOf } from './names.ts';

/** Only where it opens a clause: "someone set it" is no order. */
const VERB = /(?<=^|[,:] |\b(?:please|you|and|then|now) )(?:set|change|raise|lower|turn|switch|put)\b|把|将/;
const WISH =
  /\b(?:set|make|adjust|increase|decrease|reduce|boost|start|stop|open|close|shut|enable|disable|(?:heat|warm|cool) (?:up|down|the))\b|调|打开|关闭/;
const QUESTION = /^(?:is|are|was|were|did|does|has|have|wh\w+|how|should)\b|\bwhy\b|吗|为什么|谁/;
const NEGATION = /\b(?:not|never|dont|except)\b|n['’]t\b|不要|别/;
const CONDITION = /\b(?:if|when|whenever|unless|while|once|only|provided|long as|in case|otherwise)\b|如果|若|除非/;
/** Only the words from the verb on must all be accounted for, so a time that stands before it has to be known here. */
const LATER = new RegExp(
  [
    String.raw`\b(?:tomorrow|tonight|later|until|next|after|at \d|in (?:\d|an? )|\w{3,6}day|morning|afternoon|evening|weekend)`,
    String.raw`\bat (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|night|dawn|dusk|sunrise|sunset)\b`,
    String.raw`\b(?:noon|midnight|overnight|daily|(?:every|each) (?:day|night|week|hour))\b`,
    String.raw`\bin (?:half an|[\w-]+) (?:minute|hour|day|week)|(?<!(?:turn|switch) )\bon (?:the )?\d|\d:\d|\d ?[ap]m\b`,
    String.raw`[明后每]天|[今明][早晚]|[早晚]上|[上中下]午|凌晨|夜[里间]|下周|(?:周|星期)[一二三四五六日天末]|\d[点月]|(?:分钟|小时|天)[以之]?后|稍后`,
  ].join('|'),
);
const TARGET =
  /(?:\bto |= ?|[为到成至] ?)(?<amount>-?\d+(?:[.,]\d{1,2}(?!\d)|\.\d+)?)(?![.,]?\d) ?(?:deg(?:ree)?s?\b ?)?(?<unit>°? ?[a-z]+|%|华氏度)?|\b(?<state>on|off|true|false)(?= ?(?:$|[,;!]|\.(?!\S)|(?:and|for|please)\b))/g;
const SWITCH_FIRST = /\b(turn|switch) (on|off) (.+?)(?= for\b|[,;!]|\.(?!\S)|$)/g;
const HOLD =
  /\bfor (?<count>\d+(?:\.\d+)?|an?|one|half an) ?(?<unit>[smhd])(?:ec(?:ond)?|in(?:ute)?|(?:ou)?r|ay)?s?\b|(?<zh>\d+(?:\.\d+)?) ?个?(?<zhUnit>分钟|小时)/g;
const NO_UNIT = /^(?:and|for|if|now|please|then|when|because)$/;
/** All that may follow the last value. Anything else may change what the order means. */
const CLOSING = /^(?:[ ,.;!?。]|please|now|thanks|thank you|保持|[度吧])*(?:$|because\b)/;

export type Orders = { isOrder: boolean; isConditional: boolean; writes: Write[]; holdMs?: number };

/** What is said of a later time, or is open to two readings, gives no write. */
export function ordersIn(
  request: string,
  points: PointId[],
  zones: SiteFacts['zones'],
  unitOf: (point: PointId) => string | undefined,
): Orders {
  const text = request.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
  const sentences = text.split(/(?<=[.?!;]) |(?<=。)/).filter((one) => VERB.test(one) && !QUESTION.test(one));
  const holds = [...sentences.join(' ').matchAll(HOLD)].map(({ groups }) => holdOf(groups ?? {}));
  const hasOtherSpan = (one: string): boolean => /\bfor\b|小时|分钟/.test(one.replace(HOLD, ''));
  const isClear =
    new Set(holds).size <= 1 && !sentences.some((one) => NEGATION.test(one) || LATER.test(one) || hasOtherSpan(one));
  const known = subjectsOf(points, zones);
  const writes = sentences.flatMap((sentence) => {
    const order = sentence.slice(sentence.search(VERB)).replace(SWITCH_FIRST, '$1 $3 $2');
    let from = 0;
    let tail = '';
    const found = [...order.matchAll(TARGET)].flatMap(({ 0: whole, index, groups = {} }) => {
      const subjects = order.slice(from, index).split(/,|\band\b|和/);
      from = index + whole.length;
      tail = (NO_UNIT.test(groups.unit ?? '') ? groups.unit : '') + order.slice(from);
      return subjects
        .filter((subject) => subject.trim() !== '')
        .map((subject) => {
          const point = pointNamed(subject.replace(HOLD, ''), known);
          const value = point === undefined ? undefined : targetOf(groups, unitOf(point));
          return point === undefined || value === undefined ? undefined : { point, value };
        });
    });
    return CLOSING.test(tail.replace(HOLD, '').split(CONDITION)[0] ?? '') ? found : [undefined];
  });
  // Half of what was ordered is not what was ordered.
  const isWhole = isClear && !writes.includes(undefined);
  return {
    isOrder: sentences.length > 0 || (WISH.test(text) && !QUESTION.test(text)),
    isConditional: CONDITION.test(text),
    writes: isWhole ? writes.flatMap((write) => write ?? []) : [],
    holdMs: holds[0],
  };
}

function holdOf({ count = '', unit, zh, zhUnit }: Record<string, string | undefined>): number | undefined {
  if (zh) return parseDuration(`${zh}${zhUnit === '小时' ? 'h' : 'm'}`);
  return parseDuration(`${/^\d/.test(count) ? count : count === 'half an' ? 0.5 : 1}${unit}`);
}

const SUBJECT_FILLERS =
  /\b(?:set|change|raise|lower|turn|switch|put|the|in|of|up|down|back|then|also|zone|room|temperature|setpoint)\b|[把将的]|温度|设[置定]?|调[整高低]?/g;

/** The words of its device and of each zone that it serves, and all words that may be said of it. */
type Subject = { point: PointId; places: string[][]; words: Set<string> };

function subjectsOf(points: PointId[], zones: SiteFacts['zones']): Subject[] {
  const all = [...zones].flatMap(([id, zone]) => SIDES.map((side) => ({ id, side, point: zone[side] })));
  const roles = Map.groupBy(all, ({ point }) => point);
  return points.map((point) => {
    const own = roles.get(point) ?? [];
    const places = [point.slice(0, point.indexOf('.')), ...own.map(({ id }) => id)].map(wordsOf);
    return { point, places, words: new Set([...wordsOf(point), ...places.flat(), ...own.map(({ side }) => side)]) };
  });
}

/** Every word must belong to the point, so that "lobby fan" is never taken for the lobby's only setpoint. */
function pointNamed(text: string, subjects: Subject[]): PointId | undefined {
  const meant = wordsOf(text.replace(SUBJECT_FILLERS, ' '));
  const said = new Set([...wordsOf(text), ...meant]);
  const [only, other] = subjects.filter(
    ({ places, words }) =>
      meant.every((word) => words.has(word)) && places.some((place) => place.every((word) => said.has(word))),
  );
  return other ? undefined : only?.point;
}

function targetOf(
  { amount = '', unit, state }: Record<string, string | undefined>,
  own?: string,
): Write['value'] | undefined {
  if (state) return state === 'on' || state === 'true';
  const value = Number(amount.replace(',', '.'));
  if (unit === undefined || NO_UNIT.test(unit)) return value;
  const change = own === undefined ? undefined : conversion(unit === '华氏度' ? 'degF' : unit.replace(' ', ''), own);
  return change && Number((value * change.scale + change.offset).toFixed(change.offset === 0 ? 9 : 1));
}
