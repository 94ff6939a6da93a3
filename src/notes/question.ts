import type { Message, Turn } from '../core/model.ts';

/** Labels follow the wording of a note, since a small model takes "freezing" or "heating down" for their opposites. */
const KINDS = {
  'too cold': 'warmer',
  'too hot': 'cooler',
  'wants warm': 'warmer',
  'wants cool': 'cooler',
  'heating up': 'warmer',
  'heating down': 'cooler',
  'heating off': 'empty',
  'aircon up': 'cooler',
  'aircon down': 'warmer',
  'aircon off': 'empty',
  open: 'in_use',
  closed: 'empty',
  unrelated: undefined,
} as const;
type Label = keyof typeof KINDS;

/** `savesEnergy` where it asks the plant to do less, which is no sign that anyone is there. */
export type Reading = { kind: (typeof KINDS)[Label]; savesEnergy: boolean; place: string | undefined };

type Prompt = { labels: Label[]; messages: Message[] };

const NO_PLACE = 'none';

function prompt(task: string, examples: [note: string, label: Label, place?: string][], more: Label[] = []): Prompt {
  const turns = examples.flatMap(([note, label, place = NO_PLACE]): Message[] => [
    { role: 'user', content: note },
    { role: 'assistant', content: `${label}; ${place}` },
  ]);
  return {
    labels: [...new Set([...examples.map(([, label]) => label), ...more])],
    messages: [{ role: 'system', content: `${task} Then copy the place it names.` }, ...turns],
  };
}

const ON_COMFORT = prompt(
  'Label what each note says about the temperature of a room.',
  [
    ['Room 4 is like an icebox', 'too cold', 'room 4'],
    ['Workshop in the hall at 3, keep it cool', 'wants cool', 'hall'],
    ['The kitchen fridge is warm', 'unrelated', 'kitchen'],
    ['Turn the heat down on Monday', 'heating down'],
    ['roasting in the studio', 'too hot', 'studio'],
    ['Guests at 10, have the annex cosy', 'wants warm', 'annex'],
    ['more AC in sales please', 'aircon up', 'sales'],
    ['No heating needed 3-7 May', 'heating off'],
    ['Studio is not cold any more', 'unrelated', 'studio'],
    ['Second floor not cool enough', 'too hot', 'second floor'],
    ['Raise the temperature a bit', 'heating up'],
    ['A/C too strong in the shop, less please', 'aircon down', 'shop'],
    ['Shut tomorrow because of the cold', 'closed'],
    ['Heatwave forecast for Friday', 'unrelated'],
  ],
  ['aircon off'],
);

const ON_USE = prompt(
  'Label each note: open if people will be in the building, closed if they will be away, or unrelated.',
  [
    ['Electricians working Sunday 8-2', 'open'],
    ['No school on Wednesday', 'closed'],
    ['The kitchen tap is leaking', 'unrelated', 'kitchen'],
    ['Choir in the chapel tonight till 9', 'open', 'chapel'],
    ['Second floor not used 3-7 May', 'closed', 'second floor'],
    ['We need gloves in room 4', 'too cold', 'room 4'],
    ['Invoice due on Friday', 'unrelated'],
    ['Sales are all on leave next week', 'closed', 'sales'],
    ['Caretaker in from 6 tomorrow', 'open'],
    ['Melting in the studio', 'too hot', 'studio'],
    ['We lock up at 1 today', 'closed'],
    ['Meter reading on Monday at 10', 'unrelated'],
    ['Seminar in the hall, Sat 2pm', 'open', 'hall'],
    ['All remote on Thursday', 'closed'],
  ],
);

/** One prompt for both had the 1.7B model take most meetings for a wish to be warmer. */
const SPEAKS_OF_COMFORT =
  /\b(?:(?:pre-?|over|re)?(?:warm|cool|heat)|cold|hot\b|hott|chill|fr[eo]+z|frost|icy|ice|arctic|nippy|shiver|dra(?:ugh|f)t|boiling|baking|roast|swe[al]t|scorch|stuffy|stifl|muggy|sauna|oven|furnace|toasty|co[sz]y|temp\b|temperature|thermostat|set ?point|radiator|air[ -]?con|a\/?c\b|hvac|deg)|°/;

/**
 * `text` is the note made `plain`. `places` hold only letters, digits and spaces; with none to choose from, the answer
 * ends at the label.
 */
export function question(note: string, text: string, places: readonly string[]): Turn {
  const { labels, messages } = SPEAKS_OF_COMFORT.test(text) ? ON_COMFORT : ON_USE;
  const oneOf = (words: readonly string[]): string => `(${words.map((word) => `"${word}"`).join(' | ')})`;
  return {
    messages: [...messages, { role: 'user', content: note }],
    keep: messages.length,
    grammar: `root ::= ${oneOf(labels)}${places.length > 0 ? ` "; " ${oneOf([NO_PLACE, ...places])}` : ''}`,
    maxTokens: 40,
  };
}

export function readAnswer(answer: string): Reading {
  const [label = '', place] = answer.trim().split('; ');
  const kind = Object.hasOwn(KINDS, label) ? KINDS[label as Label] : undefined;
  return { kind, savesEnergy: label.endsWith(' down'), place: place === NO_PLACE ? undefined : place };
}
