import { MINUTE } from '../core/duration.ts';
import type { Message, Model } from '../core/model.ts';
import { literal, oneOf } from '../core/prompt.ts';
import type { TemperatureMention } from '../language/temperatures.ts';
import { ABSENCE, ASIDE, AWAY, CLOSURE, COMFORT, ELSEWHERE, NOT_OPEN, PRESENCE, STAYING, WISH } from './cues.ts';
import { directions } from './directions.ts';
import { NotUnderstood } from './note.ts';
import { plantOrder } from './plant.ts';

type Kind = 'warmer' | 'cooler' | 'empty' | 'in_use';

/** With no `kind`, the model took the way out. */
export type Reading = { kind: Kind | undefined; place: string | undefined };

type Prompt = { ask(note: string): Message; preamble: Message[] };

/** Nobody waits on this, and a gateway may first have to load the model and read the prompt. */
const WAIT_MS = 10 * MINUTE;
const WAY_OUT = 'unknown';
const NO_PLACE = 'none';

/** The question follows every note: asked once at the top, it is forgotten. */
function prompt(task: string, question: string, examples: [note: string, label: string, place?: string][]): Prompt {
  const ask = (note: string): Message => ({ role: 'user', content: `Notice: "${note}"\n${question}` });
  const turns = examples.flatMap(([note, label, place = NO_PLACE]): Message[] => [
    ask(note),
    { role: 'assistant', content: `${label}; place: ${place}` },
  ]);
  return { ask, preamble: [{ role: 'system', content: task }, ...turns] };
}

const ON_COMFORT = prompt(
  'Say what each notice tells about the temperature of a room.',
  'Too cold, too hot, wants warmer, wants cooler or unknown?',
  [
    ['Room 4 is like an icebox', 'too cold', 'room 4'],
    ['Workshop in the hall at 3, keep it cool', 'wants cooler', 'hall'],
    ['The kitchen tap is leaking', WAY_OUT, 'kitchen'],
    ['Turn up the heat on Monday', 'wants warmer'],
    ['roasting in the studio', 'too hot', 'studio'],
    ['Heatwave forecast for Friday', WAY_OUT],
    ['Guests at 10, have the annex cosy', 'wants warmer', 'annex'],
    ['We all need gloves and scarves', 'too cold'],
    ['less heating in sales please', 'wants cooler', 'sales'],
    ['All good again', WAY_OUT],
    ['Second floor not cool enough', 'too hot', 'second floor'],
  ],
);

const ON_USE = prompt(
  'Say what each notice tells about people in the building.',
  'So the place will be occupied, empty or unknown?',
  [
    ['Electricians working Sunday 8-2', 'occupied'],
    ['No school on Wednesday', 'empty'],
    ['Meter reading due Monday at 10', WAY_OUT],
    ['Second floor not used 3-7 May', 'empty', 'second floor'],
    ['Choir in the chapel tonight till 9', 'occupied', 'chapel'],
    ['Reminder: pay the invoice by Friday', WAY_OUT],
    ['Sales are all on leave next week', 'empty', 'sales'],
    ['Open on Saturday', 'occupied'],
    ['We lock up at 1 today', 'empty'],
    ['Caretaker in from 6 tomorrow', 'occupied'],
  ],
);

/** A small model takes "freezing" for a wish to be cooler, so a complaint and a wish have labels of their own. */
const KINDS = new Map<string, Kind>([
  ['too cold', 'warmer'],
  ['too hot', 'cooler'],
  ['wants warmer', 'warmer'],
  ['wants cooler', 'cooler'],
  ['occupied', 'in_use'],
  ['empty', 'empty'],
]);

/** How sure the model must be between two opposites. In doubt, the 1.7B model says "too cold" and "occupied". */
const LEAST_IN_A_CHOICE: Record<Kind, number> = { warmer: 0.7, cooler: 0.6, in_use: 0.6, empty: 0.45 };

/** `text` is the note made `plain`. `places` hold only letters, digits and spaces. */
type Subject = {
  note: string;
  text: string;
  hasTime: boolean;
  hasHours: boolean;
  hasAmount: boolean;
  amounts: readonly TemperatureMention[];
  places: readonly string[];
};

/** Where no word of the note bears a meaning out, the model must be this sure of it. */
type Offer = { kinds: Kind[]; isWish?: boolean; leastConfidence?: number };

/** One turn of the model. With no `places` to choose from, its answer ends at the label. */
export async function classify(subject: Subject, model: Model): Promise<Reading> {
  const { note, places } = subject;
  const { kinds, isWish, leastConfidence = 0 } = offerFor(subject);
  if (kinds.length === 0) return { kind: undefined, place: undefined };
  const labels = [...KINDS].flatMap(([label, kind]) =>
    kinds.includes(kind) && !(isWish && label.startsWith('too')) ? label : [],
  );
  const { preamble, ask } = kinds.includes('empty') || kinds.includes('in_use') ? ON_USE : ON_COMFORT;
  const turn = {
    messages: [...preamble, ask(note)],
    keep: preamble.length,
    grammar: `root ::= ${oneOf([...labels, WAY_OUT].map(literal))}${places.length > 0 ? ` "; place: " ${oneOf([NO_PLACE, ...places].map(literal))}` : ''}`,
    maxTokens: 40,
  };
  const answer = await model.answer(turn, { waitMs: WAIT_MS });
  if (!answer.answered) throw new NotUnderstood(`the model could not read it: ${answer.why}`);
  const [label = '', place] = answer.text.trim().split('; place: ');
  const kind = KINDS.get(label);
  // Where the note names the temperature that it wants, the direction is of no account.
  const isChoice = kinds.length > 1 && !(subject.hasAmount && subject.amounts.some((each) => each.kind === 'target'));
  const isSure = (answer.confidence ?? 1) >= Math.max(leastConfidence, kind && isChoice ? LEAST_IN_A_CHOICE[kind] : 0);
  return { kind: isSure ? kind : undefined, place: place === NO_PLACE ? undefined : place };
}

function offerFor({ text: whole, hasTime, hasHours, hasAmount, amounts }: Subject): Offer {
  const text = whole.replace(ELSEWHERE, '');
  const order = plantOrder(text, hasTime);
  if (order) return { kinds: [order.kind] };
  const isOnComfort = hasAmount || COMFORT.test(text);
  // "Shut tomorrow because of the cold" is a closure, and "shut tomorrow, but keep it warm" is not.
  const outweighs =
    isOnComfort && (hasAmount || !hasTime || /\b(?:keep|too|so|but)\b.*\b(?:warm|cool|cold|hot)/.test(text));
  const isAway = NOT_OPEN.test(text) || (AWAY.test(text) && !STAYING.test(text));
  if (isAway && !outweighs) return { kinds: ['empty'] };
  if (CLOSURE.test(text) && !outweighs)
    return { kinds: /\bopen/.test(text.replace('re-open', '')) ? ['empty', 'in_use'] : ['empty'] };
  if (isOnComfort)
    return {
      kinds: directions(text, hasAmount ? amounts : []),
      isWish: WISH.test(text),
      leastConfidence: ASIDE.test(text) ? 0.8 : 0,
    };
  if (text !== whole) return { kinds: [] };
  if (ABSENCE.test(text) && (hasTime || /\b(?:gone|left|not in use|is free|evacuated)\b/.test(text)))
    return { kinds: ['empty', 'in_use'] };
  if (hasTime) return { kinds: ['in_use'], leastConfidence: hasHours || PRESENCE.test(text) ? 0 : 0.8 };
  if (/\b(?:open|in use|occupied|still (?:here|in|working))\b/.test(text)) return { kinds: ['in_use'] };
  return { kinds: ASIDE.test(text) ? [] : directions(text, []) };
}
