import type { Message, Turn } from '../../core/model.ts';
import { messagesOf } from '../../core/prompt.ts';

const MEANINGS = {
  read: 'a present value or state',
  peak: 'the highest past value',
  minimum: 'the lowest past value',
  average: 'the mean past value',
  total: 'energy or amount used over a time',
  history: 'how a value went over time',
  compare: 'two things or two times',
  rank: 'which of many is highest or lowest',
  why: 'the cause of a problem or value',
  who: 'past changes, and who made them',
  limits: 'what values are allowed',
  alarms: 'alarms and faults',
  status: 'health of the system and its connections',
  overrides: 'which manual holds are active',
  comfort: 'whether rooms are comfortable',
  list: 'which zones, devices or points exist',
  set: 'an order to change or switch something',
  undo: 'an order to end a manual hold',
  other: 'anything else',
};

export type Intent = keyof typeof MEANINGS;
export const INTENTS = Object.keys(MEANINGS) as Intent[];

const EXAMPLES: [string, Intent][] = [
  ['how warm is the workshop?', 'read'],
  ['turn the atrium down to 19 for 2 hours', 'set'],
  ['highest load on tuesday', 'peak'],
  ['tell me a story', 'other'],
  ['why is office 4 so warm', 'why'],
  ['is anything in alarm', 'alarms'],
  ['how much electricity did we get through last month', 'total'],
  ['is the hall cooler than the kitchen?', 'compare'],
  ['is the extract fan running', 'read'],
  ['who put the ward up to 25?', 'who'],
  ['which area is the most humid', 'rank'],
  ['are all the controllers responding', 'status'],
  ['hand the studio back to the schedule', 'undo'],
  ['how far did the store drop last night', 'minimum'],
  ['email the supplier about the broken pump', 'other'],
  ['how low can i set the hall?', 'limits'],
  ['nursery 23', 'set'],
  ['what did the tank temperature do this afternoon', 'history'],
  ['is anyone holding anything manually', 'overrides'],
  ['feeder 2 amps', 'read'],
  ['the clinic never gets warm in the mornings', 'why'],
  ['what is the humidity normally like in the archive', 'average'],
  ['are people comfortable everywhere?', 'comfort'],
  ['what equipment is connected here', 'list'],
  ['what is a heat pump', 'other'],
  ['switch off the yard lights', 'set'],
  ['what is the kitchen set to?', 'read'],
  ['when was the attic at its warmest this week', 'peak'],
  ['has anything been adjusted since friday', 'who'],
  ['is the studio up to its target', 'compare'],
  ['how are things', 'status'],
  ['reserve the hall for a party', 'other'],
  ['gas burnt yesterday', 'total'],
  ['coolest office right now', 'rank'],
  ['how much is the inverter putting out', 'read'],
  ['a bit more heat in the ward please, 2 degrees', 'set'],
  ['something is off in the annex, people are shivering', 'why'],
  ['any faults i need to look at?', 'alarms'],
  ['is it going to rain', 'other'],
  ['how has the voltage been lately', 'history'],
  ["i'm done with the workshop, let it go", 'undo'],
  ['can you check the pressure on compressor 1', 'read'],
];

// No text from a device, a note, a tool or the site file is in a prompt, and the answer is one of these words.
const PREAMBLE: Message[] = [
  {
    role: 'system',
    content: `You sort an engineer's requests to a building control system. Answer with one label.\n${Object.entries(
      MEANINGS,
    )
      .map(([intent, meaning]) => `${intent}: ${meaning}`)
      .join('\n')}`,
  },
  ...messagesOf(EXAMPLES),
];
const GRAMMAR = `root ::= ${INTENTS.map((intent) => `"${intent}"`).join(' | ')}`;

export function turnFor(request: string): Turn {
  const messages: Message[] = [...PREAMBLE, { role: 'user', content: request }];
  return { messages, keep: PREAMBLE.length, grammar: GRAMMAR, maxTokens: 3, wantsOpenings: true };
}
