// A small model finds a meaning in anything, so it is offered only those for which a note has some sign.
// Each pattern is for `plain` text.

export const COMFORT =
  /\b(?:(?:pre-?|over|re)?(?:warm|cool|heat)|cold|hot\b|hott|chill|fr[eo]+z|frost|icy|ice|arctic|nippy|perishing|baltic|shiver|dra(?:ugh|f)t|boiling|melting|baking|roast|swe[al]t|scorch|stuffy|stifl|muggy|sauna|oven|furnace|toasty|co[sz]y|temp\b|temperature|thermostat|set ?point|radiator|air[ -]?con|a\/?c\b|hvac|deg(?:ree)?s?\b)|°/;

export const THING =
  '(?:doors?|windows?|blinds?|gates?|lifts?|elevators?|valves?|roads?|car parks?|parking|toilets?|tickets?|computers?|lights?)';
const SHUTS = '(?:clos|shut|open|lock)\\w*';

/** Words of heat or of closing that are not about a room. */
export const ELSEWHERE = new RegExp(
  `\\b(?:(?:hot|cold|warm|chilled) (?:water|drinks?|food|meals?|lunch|desks?|taps?)|${SHUTS} (?:\\w+ ){0,2}${THING}|${THING} (?:\\S+ ){0,3}${SHUTS})\\b`,
  'g',
);

export const CLOSURE =
  /\b(?:clos(?:ed?|es|ing|ure)(?! to\b)|shut\w*|re-?open\w*|empty|vacan\w+|vacat\w+|unoccupied|unused|nobody|no[ -]one)\b/;

export const NOT_OPEN = /(?:\bnot|n't) (?:be )?open(?:ing)?\b/;

/** Ways to say that people are away which leave no doubt. One person who leaves at 3 empties no zone. */
export const AWAY = new RegExp(
  [
    '\\b(?:we|every(?:one|body)|all|staff|office)\\b[^,.;]*\\b(?:(?:finish|leav|knock\\w* off)\\w* (?:at|by|around|early)|(?:go\\w*|sent|from|at) home|wfh)',
    '\\b(?:out of (?:use|action|bounds)|off[ -](?:limits|site)|(?:in|into|to) setback)',
    '\\b(?:(?:bank|public|company|national|federal|is a) holiday|everything off)\\b(?!.*\\b(?:open|work|in\\b|usual|normal))',
    "(?:\\bnot|n't) (?:be |being )?(?:in use|used|needed|any(?:one|body))\\b",
    '\\b(?:delayed|late) (?:opening|start)\\b(?!.*\\buntil)',
  ].join('|'),
);

/** People who are there after all. */
export const STAYING = /\b(?:but|only|still|stay\w*|some|few|most|half(?![ -]day))\b/;

export const ABSENCE =
  /\b(?:no|not|never|none|\w+n't|off\w*(?<!offices?|officers?)|out|away|home|wfh|remote\w*|holidays?|leav\w+|left|gone|lock\w*|(?<!start.*)finish\w*|half[ -]day|break|recess|strike|back|unstaffed|unmanned|idle|free|set ?back|mothball\w*|renovat\w+|refurb\w*|evacuat\w+|(?:is|are|be) (?:all )?at (?:the|an?)|(?:snow|inset) day|late (?:start|open\w*)|(?:open|start)\w* (?:\S+ (?:hours?|min\w*) )?later?)\b/;

export const PRESENCE =
  /\b(?:(?<!re-)open\w*|work\w*|in use|occupied|staying|staff|people|team|shift|overtime|booked|on site)\b/;

/** It takes back something said before, which `note remove` does without guessing. */
export const RETRACTION =
  /^(?!.*\b(?:closed|shut|empty|free|no ?(?:body|one|need)|so)\b).*\b(?:cancel\w*|called off)\b|\b(?:scrap|disregard|never ?mind|no longer (?:too )?(?:cold|hot|warm|clos|shut|freez)\w*|(?:not|\w+n't) (?:be )?(?:clos|shut)\w*)\b/;

export const QUESTION =
  /^(?!is it possible|is there any (?:chance|way)|how about)(?:is|are|was|were|will|does|do|did|has|have|what|when|why|who|which|how)\b[^.!]*\?$/;

/** "Cooler" here is what is wanted, and not what is wrong. */
export const WISH =
  /^(?!.*\b(?:too|not|\w+n't|enough|getting|feels?|than|very|really)\b).*(?:\b(?:keep|kept|make|likes?|wants?|needs?|prefers?|should)\b.*\b(?:cool|warm)|\b(?:cool|warm|cold)er\b|\b(?:cool|warm) (?:up|down|the|it)\b|\bpre-?(?:cool|heat|warm))/;

/** It may well be about the weather, or a repair. */
export const ASIDE =
  /\b(?:outside|outdoors|forecast|weather|leak\w*|broken|nois\w+|servic\w+|repair\w*|replac\w+|fix\w*|engineer|install\w*)\b/;

/** For a text with its zones blotted out, as in "lobby to 23". */
export const ORDER =
  /\b(?:set|keep|hold|make|maintain|put|get|bring|wants?|needs?|let|must|should|lower|raise|set ?point)\b|¤ (?:up |down )?to \d\d\b(?![:.]\d\d)/;

export const CLAUSE_END = /[,.;!] | - | (?:so|but|because) /;
