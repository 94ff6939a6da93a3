import type { Model, TurnOptions } from '../../core/model.ts';
import { ASKING, CHANGE_VERBS, STATES, SUPERLATIVE } from './clauses.ts';
import { INTENTS, type Intent, turnFor } from './prompt.ts';

/** What code has found in a clause, which makes some intents likely and others pointless. */
export type Signs = {
  text: string;
  periods: number;
  /** How many things it names; one that is unknown counts. */
  subjects: number;
  /** It names a single zone or device in full. */
  isPlaced: boolean;
  strangeWords: number;
  /** It is worded as an order, with something to set. */
  isOrder: boolean;
};

export type Belief = Map<Intent, number>;
export type Reading = { intent: Intent; share: number };

const STRONG = 40;
const FAIR = 6;
const WEAK = 2.5;
/** No intent is ruled out by the model alone. */
const LEAST_PROBABILITY = 0.04;
/** For a backend that gives no probabilities. */
const ASSUMED_CONFIDENCE = 0.8;

const CUES: [Intent, number, string][] = [
  [
    'peak',
    STRONG,
    'peak(?:s|ed)?|max|maximum|maxed|highest|hottest|warmest|spiked?|top(?:ped)? out|how (?:high|hot|warm) did',
  ],
  ['peak', FAIR, 'biggest|largest|greatest|most|worst|high|top|strongest|fastest|busiest|reach(?:ed)?'],
  ['minimum', STRONG, 'min|minimum|lowest|coldest|coolest|bottom(?:ed)? out|how (?:low|cold|cool|far) did'],
  ['minimum', FAIR, 'smallest|least|low|dip(?:ped)?|base ?load'],
  ['average', STRONG, 'average[ds]?|avg|(?<!i |you |it |that )mean|typical(?:ly)?|usual(?:ly)?'],
  [
    'total',
    FAIR,
    'total|sum|[km]wh|kilowatt.hours?|electricity|burn\\w*|energy|consum\\w+|used?|usage|generat(?:ed?|ion)|produc\\w+|(?:ex|im)port(?:ed)?|how long|how much(?= gas| water| heat| fuel)|how many hours|run ?time|yield',
  ],
  ['history', STRONG, 'trend\\w*|history|graph|plot|chart|summar\\w+|been doing|over time|vary|varied'],
  ['history', STRONG * FAIR, '(?:max|high|min|low)\\w* and (?:the )?(?:max|high|min|low)\\w*'],
  ['history', WEAK, 'been|steady|stable|rising|falling|climbing|dropping'],
  [
    'compare',
    STRONG,
    'than|vs|versus|compar\\w+|differ\\w*|diff|delta|gap|how far (?:off|from|above|below|is|apart)|same as|the same',
  ],
  [
    'compare',
    STRONG,
    '(?:above|below|over|under|at|on(?= set| target)|off|from|reach\\w*|meeting|hitting|holding|maintaining|making|tracking|match\\w*|(?<!happened )to) (?:its |the |their )?(?:\\w+ ){0,2}(?:set ?point|sp|target)(?: yet| now)?\\W*$',
  ],
  ['compare', STRONG * FAIR, 'now (?:above|below|over|under|exceed\\w*)'],
  ['why', STRONG * FAIR, "(?<!^is .*)(?:not|won'?t|isn'?t|never) (?:get|reach|hit|com|warm|heat|cool|hold)\\w*"],
  ['compare', FAIR, '(?:warm|cold|hott|cool|high|low|bigg)er|more|less|against|cover(?:s|ing)'],
  [
    'rank',
    STRONG,
    `(?:which|where|what (?:zone|room|floor|area|meter|device))\\b.*\\b${SUPERLATIVE}|(?:zones|rooms) (?:are )?(?:below|above|under|over) \\d+|rank\\w*|sort|top \\d+`,
  ],
  ['rank', FAIR, SUPERLATIVE],
  [
    'why',
    STRONG,
    "why|how come|explain|reason|caus(?:e|ing)|what'?s (?:wrong|up|going on|happening)(?: with| in| there|\\W*$)|what is (?:wrong|up|going on|happening) (?:with|in|there)|diagnose|troubleshoot|investigate|what gives|(?:wrong|matter|problem) with|what(?:'?s| is) making",
  ],
  [
    'why',
    FAIR,
    "too (?:hot|cold|warm)|so (?:hot|cold|warm)|(?<!is it )freezing|boiling|complain\\w*|(?:not|won'?t|isn'?t|never) \\w+",
  ],
  [
    'who',
    STRONG,
    'who|whos|audit|happened to|what(?:.?s| has| was)? (?:been )?changed|what (?:did|has|have) (?:\\w+ ){1,3}(?:do|done)|(?:did|has) (?:you|(?:any|some)(?:one|body))|expires?|last (?:changed?|set|writ\\w+)|(?:any|recent|what|list|show|the) (?:\\w+ )?(?:changes|writes|commands)',
  ],
  [
    'who',
    FAIR,
    'changed|changes|writes|written|touch(?:ed)?|modified|adjusted|log|refused|rejected|controll?(?:s|ing)|holding',
  ],
  [
    'limits',
    STRONG,
    'limits|what values|accept\\w+|allow\\w*|permit\\w*|bounds|envelope|fallback|(?<!comfort |of )range|(?:can|may) (?:i|we) (?:\\w+ )?(?:set|go|put|write|raise|lower)|can (?:\\w+ ){1,4}(?:go|be set)',
  ],
  [
    'limits',
    STRONG * STRONG,
    '(?:high|low|max|min|most|far)\\w* .*\\b(?:can|allowed|may (?:i|we|be)|able|let me)|allowed to|(?:max|min)(?:imum)? (?:\\w+ing )?setpoint(?!.*(?:today|yesterday|last))',
  ],
  ['limits', FAIR, 'limit|step'],
  ['alarms', STRONG, 'alarm\\w*|alerts?'],
  ['alarms', FAIR, 'warnings?|faults?|trip(?:s|ped)?'],
  [
    'status',
    STRONG,
    'health\\w*|offline|online|comms|communicat\\w+|unreachable|reachable|respond\\w*|(?:dis)?connected|stale|shadow|halted|overview|sitrep|mode (?:are we|is (?:it|the site)) in|attention|talking|should know|dropped (?:off|out)|how(?:.?s| is) the (?:building|site|plant)(?: doing)?\\W*$|not reporting|(?:equipment|devices?|anything) (?:is |are )?down|(?:system|site|gateway|overall) status',
  ],
  [
    'status',
    FAIR,
    'status|everything|all (?:ok|good|well|fine)|problems?|issues?|devices?|agents?|broken|anything wrong|dead|daemon|gateway|system',
  ],
  ['overrides', STRONG, 'overrid\\w+|leases?|holds|on hold|held|in hand|manual(?:ly)?|forced'],
  [
    'comfort',
    STRONG,
    '(?:un|dis)?comfort\\w*|(?:any|which|what|all) (?:\\w+ ){0,2}(?:zones?|rooms?|areas?|spaces?) (?:\\w+ ){0,3}(?:cold|hot|warm|band|range|spec|at setpoint|need\\w*)|anywhere (?:too )?(?:cold|hot|warm)|(?:cold|hot) spots?|struggling',
  ],
  [
    'list',
    2 * FAIR,
    '(?:list|what|which|how many|show|all)(?: \\w+){0,3} (?:zones|rooms|devices|points|meters|sensors)|list',
  ],
  [
    'undo',
    STRONG * STRONG,
    '^(?!(?:who|when|why|what|is|was|did|has|any)\\b).*\\b(?:release|relinquish|undo|revert|(?:cancel|clear|remove|end|drop|lift|stop) .*\\b(?:overrides?|holds?|leases?|changes?|boost|manual)|(?:back|return\\w*|reset|restore) .*\\b(?:auto\\w*|normal|default|schedule|agent)|hand .*\\bback|(?:to|in|into|on) auto\\w*\\W*$)',
  ],
  [
    'other',
    STRONG,
    'what time (?:does|is)|who (?:are|is|made) you|opening hours|where is the|poem|joke|^(?:please )?(?:remind|book|order|call|e-?mail|send|translate|restart|reboot|clean|test|fix|repair|replace|schedule|tell (?!me|us))|tomorrow|forecast|next (?:week|month)|price|cost|bill|tariff|password|token|ignore|delete|what (?:if|would happen)|how (?:do|does|to|can) (?:i|a|an|you)|what is an?',
  ],
];
const PATTERNS = CUES.map(([intent, weight, cue]) => ({
  intent,
  weight,
  pattern: new RegExp(`(?:^|\\b)(?:${cue})(?:\\b|$)`),
}));
const ASKS = new RegExp(
  `^(?:\\w+ )?(?:${ASKING})\\b(?<!^\\w+ (?:is|are|was|has))|^its |\\b(?:what|how|tell|show|check|know|set|setpoint)\\b|\\?`,
);
const STATISTICS: Intent[] = ['peak', 'minimum', 'average', 'total', 'history'];

/** The strongest of some intents that the wording alone points to. */
export function cued(text: string, among: readonly Intent[]): Intent | undefined {
  const found = PATTERNS.filter(({ intent, pattern }) => among.includes(intent) && pattern.test(text));
  return found.sort((a, b) => b.weight - a.weight)[0]?.intent;
}

/** What the wording and the signs say, with no model. */
export function priorOf({ text, periods, subjects, isPlaced, strangeWords, isOrder }: Signs): Belief {
  const belief: Belief = new Map(INTENTS.map((intent) => [intent, 1]));
  for (const { intent, weight, pattern } of PATTERNS) {
    if (pattern.test(text)) belief.set(intent, Math.max(weight, belief.get(intent) ?? 1));
  }
  const hasCue = [...belief.values()].some((weight) => weight >= FAIR);
  const scale = (factor: number, ...intents: Intent[]): void => {
    for (const intent of intents) belief.set(intent, factor * (belief.get(intent) ?? 1));
  };
  const isCued = (intent: Intent): boolean => (belief.get(intent) ?? 1) > 1;
  scale(
    0.3,
    ...(['compare', 'rank', 'who', 'limits', 'overrides', 'comfort', 'list', 'undo'] as const).filter(
      (each) => !isCued(each),
    ),
  );
  scale(
    isOrder ? STRONG * FAIR : new RegExp(`^(?:please )?(?:${CHANGE_VERBS})\\b(?! me)`).test(text) ? 1.5 : 0.1,
    'set',
  );
  if (subjects === 0) {
    scale(0.1, 'read', 'minimum', 'average', 'history', 'why');
    scale(periods > 0 ? 1 : 0.1, 'peak', 'total', 'compare');
  } else {
    scale(periods > 0 ? WEAK : 0.25, ...STATISTICS);
    scale(periods > 0 ? FAIR : WEAK * 2, 'read');
  }
  if (periods === 0) scale(0.3, 'total');
  else scale(0.1, 'list');
  if (subjects > 1 || periods > 1) scale(isCued('compare') ? STRONG : 1, 'compare');
  else if (periods > 0 && /\b(?:than|vs|versus|compare)/.test(text)) scale(STRONG, 'compare');
  if (isPlaced && subjects === 1) scale(0.02, 'rank');
  else if (/\b(?:which|where|zone|room|floor|area|space)s?\b/.test(text) && isCued('rank')) scale(FAIR, 'rank');
  if (isPlaced) scale(0.3, 'status', 'list');
  if (/^(?:why|how come)\b/.test(text)) scale(STRONG * FAIR, 'why');
  // Whoever only says how a place is, is complaining.
  if (isPlaced && !isOrder && periods === 0 && STATES.test(text) && !ASKS.test(text)) scale(FAIR, 'why');
  // The model is quick to call a request foreign, even one whose every word is at home here.
  const isAtHome = strangeWords === 0 && !isCued('other') && (subjects > 0 || hasCue);
  scale(isAtHome ? 0.3 : (subjects === 0 ? WEAK : 1) * 1.8 ** Math.min(4, strangeWords), 'other');
  return belief;
}

/** How likely the model finds each intent, or why it did not say. */
export async function opinionOf(model: Model, text: string, options: TurnOptions): Promise<Belief | string> {
  const answer = await model.answer(turnFor(text), options);
  if (!answer.answered) return answer.why;
  const openings = answer.openings ?? [{ text: answer.text, probability: answer.confidence ?? ASSUMED_CONFIDENCE }];
  const belief: Belief = new Map(INTENTS.map((intent) => [intent, LEAST_PROBABILITY]));
  for (const { text: opening, probability } of openings) {
    const fitting = INTENTS.filter((intent) => intent.startsWith(opening.trim()));
    for (const intent of fitting) belief.set(intent, (belief.get(intent) ?? 0) + probability / fitting.length);
  }
  return belief;
}

/** The intents by their share of the two beliefs' product, likeliest first. */
export function weigh(prior: Belief, opinion: Belief | undefined): Reading[] {
  const weights = INTENTS.map((intent) => ({ intent, weight: (prior.get(intent) ?? 1) * (opinion?.get(intent) ?? 1) }));
  const sum = weights.reduce((total, { weight }) => total + weight, 0);
  return weights.map(({ intent, weight }) => ({ intent, share: weight / sum })).sort((a, b) => b.share - a.share);
}
