// Works out which number an order writes to which point: units, steps, and heating or cooling.
import { formatValue, type PointId, type Value } from '../../core/point.ts';
import { conversion, standardUnit } from '../../core/units.ts';
import { without } from '../../language/words.ts';
import { type Doubt, isDoubt, unclear } from '../plan.ts';
import type { Entry } from './catalogue.ts';
import { quantityWords } from './names.ts';
import { type Amount, asOrder } from './orders.ts';
import { type Question, whichOf } from './questions.ts';
import { candidatesOf, each, groupsOf, type Write } from './targets.ts';

export type Present = (point: PointId) => Value | undefined;

/** No room is kept this warm in °C, so a bare number above it is in °F. */
const MOST_CELSIUS = 45;
const MOST_FAHRENHEIT = 100;
const LEAST_CELSIUS = 8;
/** Whoever says "turn the lobby up 23" does not mean a step. */
const MOST_STEP = 10;
export const WHAT_TO = unclear('To what value, or by how much?', '要设为多少，或者调整多少？', true);
/** "Open the bar at 5" sets no temperature. */
const NOT_OF_HEAT = /^(?:open (?=the)|close|shut|start|stop|move|add|give)\b/;
const OF_COOLING = /\b(?:ac|a\/c|air ?con\w*|(?:more|less|boost(?: the)?|(?:turn|crank) (?:up|down) the) cooling)\b/;
/** A share of something, a step that is worded as a target, and an "at" that may give the time. */
const NO_PLAIN_VALUE =
  /¤ of (?:it|its|the current|current)\b|\bto ¤+ ?(?:higher|lower|more|less|warmer|cooler|colder)\b|^(?:raise|lower|drop|increase|decrease|reduce|start|stop|turn\b.* (?:up|down))\b.* at ¤/;

/** "Cool the lobby to 24" must not raise its heating. */
function worksAgainst(text: string, { id, role }: Entry, { value }: Write, present: Present): boolean {
  const step = Number(value) - Number(present(id));
  if (role === 'heating') return /^cool\b/.test(text) && !(step <= 0);
  return role === 'cooling' && /^heat\b/.test(text);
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
  const isFahrenheit =
    role &&
    !amount.by &&
    amount.value > MOST_CELSIUS &&
    amount.value < MOST_FAHRENHEIT &&
    (amount.unit ?? 'deg') === 'deg';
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

export function numeric(text: string, amount: Amount, question: Question, present: Present): Write[] | Doubt {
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
  if (amount.by && OF_COOLING.test(text) && !/\bset ?point|warmer|cooler|colder/.test(text)) return WHAT_TO;
  if (NO_PLAIN_VALUE.test(without(text, [amount]))) return WHAT_TO;
  return each(groups, (found) => {
    const candidates = candidatesOf(found);
    // "Lab -1" is a step, unless the zone may be kept below freezing.
    const isStepDown = amount.value < 0 && !amount.isTarget && !amount.by && candidates.every(({ role }) => role);
    if (isStepDown && candidates.some(({ limit }) => (limit?.min ?? 0) < 0)) return WHAT_TO;
    const meant: Amount = isStepDown ? { ...amount, value: -amount.value, by: -1 } : amount;
    const entry = sideOf(candidates, meant, question, present);
    // "Set it back 2 degrees" does not ask for frost, and "flats 11 to 14" may be a range.
    const isTooLow = entry?.role && !meant.by && !meant.isTarget && meant.value < LEAST_CELSIUS;
    if (isTooLow || /[a-z]s \d+ to ¤/.test(without(text, [amount]))) return WHAT_TO;
    const isOfSomethingElse =
      entry?.role && !amount.unit && quantityWords(found).length === 0 && NOT_OF_HEAT.test(text);
    if (isOfSomethingElse || !entry) return whichOf(candidates);
    const write = writeOf(entry, meant, present);
    return !isDoubt(write) && worksAgainst(text, entry, write, present) ? whichOf(candidates) : write;
  });
}
