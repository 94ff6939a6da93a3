import { expect, test } from 'vitest';
import { withGoals } from '../../src/building/goals.ts';
import { zoneSchema } from '../../src/building/zone.ts';
import { scheduleSchema } from '../../src/core/schedule.ts';
import { goalsOf } from '../../src/notes/goals.ts';
import { understand } from '../../src/notes/understand.ts';
import { noteView } from '../../src/notes/view.ts';

const timezone = 'America/Chicago';
const zone = zoneSchema.parse({ temperature: 't', heating: 'h', occupied: 'office' });
const building = {
  timezone,
  zones: new Map(['main-lobby', 'zone3', 'lab'].map((name) => [name, zone])),
  schedules: new Map([['office', scheduleSchema.parse({ weekly: { 'mon-fri': ['08:00-18:00'] } })]]),
};
const TUESDAY = '2026-12-15T09:30-06:00';

/** The scripted model gives `answer` where the grammar allows its label, and else takes the way out. */
function read(text, answer, time = TUESDAY) {
  const model = {
    answer: async ({ grammar }) => ({
      answered: true,
      text: grammar.includes(`"${answer.split(';')[0]}"`) ? answer : 'unknown',
    }),
  };
  return understand(text, Date.parse(time), building, model);
}

async function summary(...request) {
  return noteView({ meaning: await read(...request), added: 0, expires: 0 }, timezone, []).summary;
}

test.each([
  [
    'board meeting in zone 3 at two, keep it cool',
    'wants cooler',
    'zone3: in use and cooler (heating -1 K, cooling -2 K), from Tue 15 Dec 14:00 to 16:00',
  ],
  [
    'the lobby is freezing',
    'too cold; place: lobby',
    'main-lobby: while in use, warmer (heating +2 K, cooling +1 K), from Tue 15 Dec 09:30 to 13:30',
  ],
  ["it's 16 degrees in the lab", 'too cold', 'lab: while in use, warmer (heating +2 K, cooling +1 K)'],
  ['lab to 23 please', 'wants warmer', 'kept at 23'],
  ["it's -22C outside, keep the lab warm", 'wants warmer', 'lab: while in use, warmer (heating +2 K'],
  ['lab is down to 16, freezing', 'too cold', 'warmer (heating +2 K'],
  ['she wants the lab at 22 for her 3pm', 'wants warmer', 'kept at 22 ± 0.5 °C, from Tue 15 Dec 15:00'],
  ['lab 3 °F cooler today', 'wants cooler', 'cooler (heating -1.7 K, cooling -1.7 K)'],
  ['keep the lab at 72 until 5', 'wants warmer', 'kept at 22.2 ± 0.5 °C, from Tue 15 Dec 09:30 to 17:00'],
  ['heating down in the lab tonight', 'wants cooler', 'lab: while in use, cooler'],
  [
    'lab warm on Saturday',
    'wants warmer',
    'in use and warmer (heating +2 K, cooling +1 K), from Sat 19 Dec 08:00 to 18:00',
  ],
  ['keep the lab below 24C', 'wants cooler', 'kept at most 24 °C'],
  ["don't let the lab drop below 21", 'wants warmer', 'kept at least 21 °C'],
  ['lab 68-72F tomorrow', 'wants cooler', 'kept at least 20 °C and at most 22.2 °C, from Wed 16 Dec 00:00 to 24:00'],
  ['keep the lab cool at 3, more than 20 guests', 'wants cooler', 'lab: in use and cooler'],
  ['all zones 3 degrees warmer', 'wants warmer', 'main-lobby, zone3, lab: while in use, warmer (heating +3 K'],
  ['third zone +1', 'wants warmer', 'zone3: while in use, warmer (heating +1 K'],
  ['lab was fine this morning, too hot now', 'too hot', 'from Tue 15 Dec 09:30 to 13:30'],
  ['lab meeting moved to 4pm, keep it cool', 'wants cooler', 'from Tue 15 Dec 16:00 to 18:00'],
  ['closed Friday except the lab', 'empty', 'main-lobby, zone3: empty'],
  ['whole building closed Friday', 'empty; place: whole building', 'main-lobby, zone3, lab: empty'],
])('%s', async (text, answer, expected) => {
  expect(await summary(text, answer)).toContain(expected);
});

test.each([
  ['closed on Friday', 'Fri 18 Dec 00:00 to 24:00'],
  ['shut 24 Dec to 2 Jan', 'Thu 24 Dec 00:00 to Sat 2 Jan 24:00'],
  ['closed Mon and Wed', 'Wed 16 Dec 00:00 to 24:00, from Mon 21 Dec 00:00 to 24:00'],
  ['closed Mon-Wed', 'Mon 21 Dec 00:00 to Wed 23 Dec 24:00'],
  ['closed until Friday afternoon', 'Tue 15 Dec 09:30 to Fri 18 Dec 12:00'],
  ['closed until Friday', 'Tue 15 Dec 09:30 to Thu 17 Dec 24:00'],
  ['closed through Friday', 'Tue 15 Dec 09:30 to Fri 18 Dec 24:00'],
  ['closed tomorrow, open again Thursday', 'Wed 16 Dec 00:00 to 24:00'],
  ['closed Wed pm', 'Wed 16 Dec 12:00 to 18:00'],
  ['closed from 24 Dec, reopening 4 Jan', 'Thu 24 Dec 00:00 to Sun 3 Jan 24:00'],
  ['closed Thursday 3pm until Monday 10am', 'Thu 17 Dec 15:00 to Mon 21 Dec 10:00'],
  ['closed from noon on Thursday to 10am Monday', 'Thu 17 Dec 12:00 to Mon 21 Dec 10:00'],
  ['closed until 10 on Friday', 'Tue 15 Dec 09:30 to Fri 18 Dec 10:00'],
  ['closed for two weeks from Monday', 'Mon 21 Dec 00:00 to Sun 3 Jan 24:00'],
  ['closing at 3 on Thursday', 'Thu 17 Dec 15:00 to 24:00'],
  ['late opening at 10 tomorrow', 'Wed 16 Dec 00:00 to 10:00'],
  ['closed tomorrow afternoon', 'Wed 16 Dec 12:00 to 18:00'],
  ['closed for the rest of the day', 'Tue 15 Dec 09:30 to 24:00'],
  ['closed on Firday', 'Fri 18 Dec 00:00 to 24:00'],
  ['closed the week of 21 December', 'Mon 21 Dec 00:00 to Sun 27 Dec 24:00'],
  ['closing an hour early on Friday', 'Fri 18 Dec 17:00 to 24:00'],
  ['opening 2 hours late tomorrow', 'Wed 16 Dec 00:00 to 10:00'],
  ['cleaners staying 2 hours longer today', 'Tue 15 Dec 18:00 to 20:00'],
  ['cleaners in early tomorrow, at 6', 'Wed 16 Dec 06:00 to 08:00'],
  ['cleaners in until 10 tonight', 'Tue 15 Dec 09:30 to 22:00'],
  ['cleaners in until 1am', 'Tue 15 Dec 09:30 to Wed 16 Dec 01:00'],
  ['cleaners in Sat-Sun 9-5', 'Sat 19 Dec 09:00 to 17:00, from Sun 20 Dec 09:00 to 17:00'],
  ['cleaners in Saturday 6-2', 'Sat 19 Dec 06:00 to 14:00'],
  ['cleaners in at 6am', 'Wed 16 Dec 06:00 to 08:00'],
  ['cleaners in at 18', 'Tue 15 Dec 18:00 to 20:00'],
  ['cleaners in Friday at 7 in the evening for 90 minutes', 'Fri 18 Dec 19:00 to 20:30'],
  ['cleaners arrive in an hour', 'Tue 15 Dec 10:30 to 12:30'],
])('the time of: %s', async (text, expected) => {
  const shown = await summary(text, text.startsWith('cleaners') ? 'occupied' : 'empty');
  expect(shown.slice(shown.indexOf('from ') + 5)).toBe(expected);
});

test.each([
  ['client event in the lab at 2, make sure it is cool', 'wants cooler', 'lab: in use and cooler'],
  ['lab isnt warm enough', 'too cold', 'warmer'],
  ['knock a degree off the lab', 'wants cooler', 'cooler (heating -1 K, cooling -1 K)'],
  ['people are in coats, more heat in the lab please', 'wants warmer', 'warmer'],
  ['turn zone 3 up a bit this afternoon', 'wants warmer', 'warmer'],
  ['lab at 3, it always gets stuffy so pre-cool it', 'wants cooler', 'Tue 15 Dec 15:00 to 17:00'],
  ['lab was cold last week so warm it up on Thursday', 'wants warmer', 'Thu 17 Dec 00:00 to 24:00'],
  ["we're all leaving at 1pm on Friday for lunch", 'empty', 'Fri 18 Dec 13:00 to 24:00'],
  ['shutting at lunchtime on Friday', 'empty', 'Fri 18 Dec 12:00 to 24:00'],
  ['leave the heating on in the lab until 8 tonight', 'occupied', 'lab: in use, from Tue 15 Dec 09:30 to 20:00'],
  ['keep the lab warm for lunch, 11:30 to 2', 'wants warmer', 'Tue 15 Dec 11:30 to 14:00'],
  ['course on Saturday, 9am start, finishing around 3', 'occupied', 'Sat 19 Dec 09:00 to 15:00'],
  ['lab out of use Wed pm', 'empty', 'Wed 16 Dec 12:00 to 18:00'],
  ['sun is on the lab, cool it down', 'wants cooler', 'Tue 15 Dec 09:30 to 13:30'],
  ['lab too cold, zone 3 as well', 'too cold', 'zone3, lab: while in use, warmer'],
])('its words leave one meaning: %s', async (text, answer, expected) => {
  expect(await summary(text, answer)).toContain(expected);
  const opposite = { occupied: 'empty', empty: 'occupied', 'wants cooler': 'wants warmer' }[answer] ?? 'wants cooler';
  await expect(read(text, opposite)).rejects.toThrow('does not clearly ask');
});

test('a model that is unsure between two opposites is not followed', async () => {
  const readWith = (confidence) =>
    understand('the lab is like Siberia', Date.parse(TUESDAY), building, {
      answer: async () => ({ answered: true, text: 'too cold', confidence }),
    });
  await expect(readWith(0.65)).rejects.toThrow('does not clearly ask');
  expect((await readWith(0.9)).effect.kind).toBe('warmer');
});

test('hours for a whole week leave its weekend alone', async () => {
  expect((await read('open until 8pm all next week', 'occupied')).windows).toHaveLength(5);
});

test.each([
  ['keep the lab below 24C', [20, 24]],
  ['keep the lab below 28C', [20, 26]],
  ['keep the lab below 19C', [18, 19]],
  ['keep the lab between 18 and 22 degrees', [18, 22]],
])('the band after: %s', async (text, band) => {
  const goals = goalsOf([await read(text, 'wants cooler')], building.zones);
  expect(withGoals({ inUse: true, band: zone.comfort_c }, goals, 'lab', Date.parse(TUESDAY)).band).toEqual(band);
});

test("hours are those on the site's wall, across a clock change and whatever the date in UTC", async () => {
  const saturdayNight = '2027-03-13T22:00-06:00';
  const utc = async (...request) =>
    (await read(...request)).windows
      .flatMap(({ from, to }) => [from, to])
      .map((wall) => new Date(wall).toISOString().slice(5, 16));
  expect(await utc('closed tomorrow', 'empty', saturdayNight)).toEqual(['03-14T06:00', '03-15T05:00']);
  expect(await utc('meeting tomorrow at two', 'occupied', saturdayNight)).toEqual(['03-14T19:00', '03-14T21:00']);
});

test.each([
  ['the gym is freezing', 'too cold; place: gym', /no zone "gym"; known: main-lobby, zone3, lab/],
  ['zone 4 is freezing', 'too cold', /no zone "zone 4"/],
  ['closed Friday except the gym', 'empty', /no zone like the one that it excepts/],
  ["it's cold in here", 'too cold', /does not say which zone/],
  ['lab is cold and zone 3 is hot', 'too cold', /one note for each/],
  ['closed Friday but open Saturday', 'empty', /several days/],
  ['meeting moved from Monday to Wednesday', 'occupied', /several days/],
  ['lab has a broken latch', 'too hot', /does not clearly ask/],
  ['lab printer jammed', 'empty', /does not clearly ask/],
  ['close the lab windows tonight', 'empty', /does not clearly ask/],
  ['lab is freezing', 'too hot', /does not clearly ask/],
  ["make sure the lab isn't too warm", 'too cold', /does not clearly ask/],
  ["it's 28 in the lab", 'too cold', /does not clearly ask/],
  ['cool zone 3 before the 2pm meeting', 'too cold', /does not clearly ask/],
  ['make sure the lab is cool', 'too cold', /does not clearly ask/],
  ["we won't open until 11 tomorrow", 'occupied', /does not clearly ask/],
  ['lab is not warm enough', 'too hot', /does not clearly ask/],
  ['lower the lab by 2 degrees', 'wants warmer', /does not clearly ask/],
  ['is the lab closed on Friday?', 'empty', /a question/],
  ['not closed on Friday after all', 'empty', /takes something back/],
  ['half day on Friday', 'empty', /give the hour/],
  ['closed for Diwali', 'empty', /does not say when/],
  ['closed until further notice', 'empty', /not clear when/],
  ['closed every Friday', 'empty', /belongs in the site file/],
  ['the lab is always cold', 'too cold', /belongs in the site file/],
  ['always keep the lab warm from 8', 'wants warmer', /belongs in the site file/],
  ['closed 31 Feb', 'empty', /date that cannot be/],
  ['closed 2/1', 'empty', /name the month/],
  ['closed 1 Sep', 'empty', /over 120 days ahead/],
  ['closed for 9999999 weeks', 'empty', /over 120 days ahead/],
  ['closed 10 Dec', 'empty', /has passed/],
  ['set the lab to 45 degrees', 'wants warmer', /45 °C is over 3 K outside the comfort band/],
  ['lab 9 degrees warmer', 'wants warmer', /at most 3 K/],
])('is refused: %s', async (text, answer, why) => {
  await expect(read(text, answer)).rejects.toThrow(why);
});
