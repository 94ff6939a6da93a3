// Cuts a request into steps that each take one tool. A later step refers to an earlier one as "it".
import { lookUp, TERMS, termsOf } from './vocabulary.ts';

/** A `remark` only sets the scene, as "it's cold in the lobby" does before "set it to 22". */
export type Clause = { text: string; isRemark: boolean };

export const CHANGE_VERBS =
  'set|change|adjust|raise|lower|increase|decrease|reduce|drop|bump|boost|nudge|knock|turn|switch|dial|crank|push|put|make|bring|take|cut|trim|keep|hold|limit|cap|start|stop|kill|shut|open|close|enable|disable|run|write|force|override|give|add|move|ramp|slow|dim|maintain|pop|stick|try|update|curtail|reset|speed|warm|heat|cool';
export const ASKING =
  "what|what'?s|whats|why|who|who'?s|whos|how|how'?s|hows|which|when|where|whether|is|are|was|were|did|does|do|has|have|any";
const OPENER = `(?:${ASKING}|its|their|by how|tell|show|list|check|explain|give|can|could|please|release|set|raise|lower|turn|put|bump|make|drop|increase|decrease|reduce|knock|nudge|bring|crank|just|(?:warm|cool|heat|take|switch|add|stick|pop) (?:it|\\d+)|(?:up|down) (?:by )?[\\d.]+)\\b`;
const BREAK = new RegExp(
  `,? ?(?:and )?\\bif so,?|(?<=[?!])\\s*|;|\\.(?: |$)|,? (?:and |but )?(?:then(?!\\W*$)|also)\\b,?|(?:,? (?:and|but|so|plus)|,| -) (?=${OPENER})`,
);
export const STATES =
  /\b(?:is|are|was|it'?s|i'?m|we'?re|they'?re|feels?|says?|said|has|have|got|complain\w*|reports?|getting|a bit|too)\b/;
const LEADS = new RegExp(
  `^(?:and |so |ok |please |pls )?(?:${OPENER}|${CHANGE_VERBS}|find|compare|i (?:want|need))\\b`,
);
export const SUPERLATIVE =
  '(?:(?!west|rest|test|guest|latest|request)[a-z]{2,}est|most|least|worst|best|max|maximum|min|minimum|top)';
const GROUP =
  '(?:zone|room|space|area|floor|meter|chiller|ahu|vav|pump|boiler|feeder|device|office|unit|inverter|hall|ward|suite|classroom|transformer|compressor|rtu|fcu|charger)';
export const CHOSEN = new RegExp(
  `(?:the |our |whichever )?(?:${SUPERLATIVE} (?:[a-z0-9]+ )?${GROUP}\\b(?! \\d| temp| [a-z]\\b)|${GROUP} (?:with|that has|having|(?:that is |that's )?(?:using|drawing)|that uses|that is|that's|is) (?:the )?${SUPERLATIVE}(?: (?!to\\b|and\\b)[a-z][a-z0-9]+)?)(?:'s)?`,
);
const AT_EXTREME =
  /\b(?:when|while|at the (?:time|moment) (?:of|that|when)?|at|during) (.*\b(?:peak(?:ed)?|highest|lowest|max(?:imum|ed out)?|minimum|coldest|warmest|hottest|topped out|bottomed out)\b.*)$/;

/** A peak comes with its time, and a comparison with its difference. */
const ANSWERED_ANYWAY =
  /^(?:any ideas?|(?:when|(?:at )?what time)(?: (?:was|did) (?:that|it)(?: happen| occur)?)?|(?:by )?how (?:much|many degrees)|difference(?: what)?(?: temperature)?)\W*$/;

/** "On Tuesday, what was the peak" is one question. */
const FRONTED = new RegExp(
  `^((?:on|in|of|out of|for|at|between|during|over|since|yesterday|today|last|this(?! is))\\b[^?.;]*?), ((?:${ASKING}|show|tell)\\b[^?.;]*)`,
);

export function clausesOf(text: string): Clause[] {
  const parts = text
    .replace(FRONTED, '$2 $1')
    .split(BREAK)
    .map((part) => part.replace(/^[ ,]+|[ ,]+$/g, ''))
    .filter((part) => /[\p{L}\d]/u.test(part))
    .filter((part, index) => index === 0 || !ANSWERED_ANYWAY.test(part));
  const isRemark = (part: string): boolean =>
    /^(?:hi|hello|hey|ok|okay|thanks|thank you|thx|cheers|please|pls|morning|good morning|sorry|quick \w+)\W*$/.test(
      part,
    ) ||
    /^(?:don'?t|do not|without) (?:chang|touch|sett?)\w* (?:anything|it)$/.test(part) ||
    (!LEADS.test(part) &&
      !part.endsWith('?') &&
      !/\b(?:what|which|why|who|how)\b|\bto \d/.test(part) &&
      STATES.test(part));
  // The first part of "zone 3 stat, what's it set to" only names what the second is about.
  const isHeading =
    /^[\w -]+, (?:what|how|why|who|is)\S* (?:\w+ ){0,2}it\b/.test(text) && !/est\b|most|least/.test(parts[0] ?? '');
  const isAside = (part: string, index: number): boolean =>
    isRemark(part) || (index === 0 && isHeading && !LEADS.test(part));
  const hasPoint = !parts.every(isAside);
  return parts.flatMap((part, index) =>
    hasPoint && isAside(part, index) ? { text: part, isRemark: true } : inSteps(part),
  );
}

function inSteps(text: string): Clause[] {
  const steps = (...texts: string[]): Clause[] => texts.map((each) => ({ text: each, isRemark: false }));
  const extreme = AT_EXTREME.exec(text);
  const before = text.slice(0, extreme?.index);
  const asksForValue = hasTerm(before) || /\bhow (?:warm|cold|hot)\b/.test(before);
  if (extreme?.[1] && asksForValue && !/^its\b/.test(extreme[1])) {
    return steps(`when was ${extreme[1]}`, `${before}at that time`);
  }
  const chosen = CHOSEN.exec(text);
  if (!chosen || /\bwhich\b/.test(text)) return steps(text);
  // "The highest chiller power" chooses no chiller.
  const [, next = ''] = /^ (\w+)/.exec(text.slice(chosen.index + chosen[0].length)) ?? [];
  if (/^(?:the |our )?(?:max|min|high|low|top)\w* \w+(?: \w+)?$/.test(chosen[0]) && hasTerm(next)) return steps(text);
  const rest = text.replace(CHOSEN, 'it');
  const asksMore =
    (hasTerm(chosen[0].replace(new RegExp(`\\b${GROUP}`), '')) && /\btemp|\bhow (?:warm|hot|cold)/.test(rest)) ||
    hasTerm(rest.replace(/\btemp\w*|\b(?:on|in|of) (?:the )?(?!it\b)\w+(?: \w+)?/g, '')) ||
    /\b(?:why|how come|wrong|who|limits?|range|explain|release|peak|average|set|raise|lower|bump|turn|make|put|up|down|increase|decrease|reduce|drop)\b/.test(
      rest,
    );
  return asksMore ? steps(`which is ${chosen[0]}`, rest) : steps(text);
}

export function hasTerm(text: string): boolean {
  return termsOf(text).some((word) => lookUp(word, (form) => TERMS.has(form)));
}
