// Orders to the plant, such as "heating down" or "more air con". The 1.7B model gets them backwards as often as not.
import { CLAUSE_END, THING } from './cues.ts';

/** One that `savesEnergy` is no sign that anyone is there. */
type Order = { kind: 'warmer' | 'cooler' | 'empty' | 'in_use'; savesEnergy: boolean };

const PLANT =
  /\b(?:(heat(?:ing|ers?)?|radiators?|(?:thermo)?stats?|temp(?:erature)?s?|set ?points?)|air[ -]?con\w*|a\/?c|cooling)\b/;
const MORE = /\b(?:up|more|raise|increase|boost|higher|crank)\b/;
const LESS = /\b(?:down|less|lower|reduce|decrease|drop|ease|cut|too (?:much|high|strong|fierce))\b/;
/** "Turn zone 2 up" is about its thermostat, and "the cleaners turn up" is not. */
const TURNS = new RegExp(`\\b(?:turn|bump|nudge|crank|dial) (?!up|down|(?:the )?${THING})(?:\\S+ ){1,3}(?:up|down)\\b`);
const SYSTEM = '(?:heat|heating|con|aircon|conditioning|a\\/?c|cooling|hvac|plant|ahus?)';
const OFF = new RegExp(
  `\\b(?:(?:switch|turn|shut)\\w*\\b.* off|${SYSTEM} (?:can (?:be|stay|go) )?off|no (?:need|heating|cooling)|do(?:es)?n't (?:need (?:to )?)?(?:heat|cool)(?:ing)?(?!.* (?:above|below|over|under|past) \\d))\\b`,
);
const ON = new RegExp(
  `\\b(?:${SYSTEM} (?:(?:to|needs to|must|should) )?(?:be |stay |come |left |kept )?(?:on|running)(?! \\w+day)|(?:run|extend|(?:after|out of)[ -]hours) (?:the )?${SYSTEM})\\b`,
);
const FEELING = /\b(?:cold|hot|warm|cool|chilly|freezing|boiling)\b/;
const REPORTS = /\b(?:is|are|was|went|gone|keeps|not|\w+n't)\b/;

/** What the order in a `plain` text comes to. To have the plant on at some time is to have the zone as when in use. */
export function plantOrder(text: string, hasTime: boolean): Order | undefined {
  const [plant, heats] = PLANT.exec(text) ?? (TURNS.test(text) ? ['thermostat', 'thermostat'] : []);
  // The rest of a note gives reasons, whose words are no orders: "people are in coats, more heat please".
  const orders = text
    .split(CLAUSE_END)
    .filter((clause) => !REPORTS.test(clause) || /\btoo\b/.test(clause))
    .filter((clause) => [PLANT, TURNS, ON, /\b(?:it|them)\b/].some((pattern) => pattern.test(clause)))
    .join(', ');
  const [isMore, isLess] = [MORE.test(orders), LESS.test(orders)];
  if (plant !== undefined && isMore !== isLess)
    return { kind: isMore === (heats !== undefined) ? 'warmer' : 'cooler', savesEnergy: isLess };
  if (FEELING.test(text)) return undefined;
  if (plant !== undefined && OFF.test(text)) return { kind: 'empty', savesEnergy: true };
  return hasTime && ON.test(orders) ? { kind: 'in_use', savesEnergy: false } : undefined;
}
