import { distance } from 'fastest-levenshtein';
import { listSome } from '../../core/text.ts';
import { type Doubt, unclear } from '../plan.ts';
import type { Catalogue, Entry } from './catalogue.ts';
import {
  answersTo,
  isFullyNamed,
  type Match,
  match,
  plainest,
  quantityWords,
  unknownName,
  type Word,
} from './names.ts';

/** What the step or request before was about. */
export type Topic = { place: Word[]; quantity: Word[] };

export type Search = { among: Entry[]; catalogue: Catalogue; topic?: Topic; joints?: RegExp };

const JOINTS = /^(?:and|or|vs|versu?s?|than|against)$/;
const PRONOUN = /^(?:it|its|there|that|their|them|same)$/;

export function topicOf(found: Match): Topic {
  const quantity = quantityWords(found);
  return { quantity, place: found.used.filter((word) => !quantity.includes(word)) };
}

/** Each thing that the words name. In "boiler flow and return temperature" each part borrows what it leaves out. */
export function subjectsOf(words: Word[], { among, catalogue, topic, joints = JOINTS }: Search): Match[] | Doubt {
  const parts: Word[][] = [[]];
  for (const word of words) {
    if (word.kind !== 'needed' && (JOINTS.test(word.text) || joints.test(word.text))) parts.push([]);
    else parts.at(-1)?.push(word);
  }
  const own = parts.map((part) => ({ part, found: match(part, among) }));
  for (const { part, found } of own) {
    const strange = unknownName(part, found);
    const isLone = parts.length > 1 && found.used.length === 0 && part.length === 1 && part[0]?.kind === 'strange';
    if (strange || isLone) return notFound([strange ?? part[0] ?? []].flat(), catalogue);
    if (found.entries.length === 0) return notFound(found.used, catalogue);
  }
  const named = own.map(({ found }) => found).filter(({ used }) => used.length > 0);
  const subjects = named.map((found, index) => {
    const neighbours = [...named.slice(0, index).reverse(), ...named.slice(index + 1)];
    return neighbours.reduce((sum, neighbour) => borrow(sum, topicOf(neighbour)), found);
  });
  const stray = subjects.find(
    ({ used }) => subjects.length > 1 && isBareNumber(used) && !subjects.every((each) => isBareNumber(each.used)),
  );
  if (stray) return notFound(stray.used, catalogue);
  if (!topic) return distinct(subjects);

  const refers = words.some(({ text }) => PRONOUN.test(text));
  const followed = (subjects.length > 0 ? subjects : [{ entries: among, used: [] }]).map((found) =>
    refers || found.used.length === 0 || isVague(found) ? borrow(found, topic) : found,
  );
  const lost =
    words.some(({ text }) => text === 'its') &&
    followed.find(({ used }) => !topic.place.every((word) => used.includes(word)));
  return lost
    ? notFound([...topic.place, ...lost.used], catalogue)
    : distinct(followed.filter(({ used }) => used.length > 0));
}

function isBareNumber(used: Word[]): boolean {
  return used.every(({ text }) => /^\d\d?$/.test(text));
}

function isVague(found: Match): boolean {
  return new Set(plainest(found).map(({ zone, device }) => zone ?? device)).size > 1;
}

/** Takes over each word of another subject that still leaves some point. */
export function borrow(found: Match, { place, quantity }: Topic): Match {
  const isPlaced = found.entries.some((entry) => isFullyNamed(entry, found.used)) && !isBareNumber(found.used);
  const measured = quantityWords(found).filter(({ text }) => !/^\d/.test(text));
  const offered = [
    ...(isPlaced ? [] : place),
    ...quantity.filter(({ meaning }) => measured.length === 0 || !meaning.includes('setpoint')),
  ];
  return offered.reduce((sum, word) => {
    const entries = sum.entries.filter((entry) => answersTo(entry, word));
    return entries.length > 0 ? { entries, used: [...sum.used, word] } : sum;
  }, found);
}

function distinct(subjects: Match[]): Match[] {
  return [
    ...new Map(
      subjects.map((found) => [
        plainest(found)
          .map(({ id }) => id)
          .join(),
        found,
      ]),
    ).values(),
  ];
}

function notFound(words: Word[], { entries, zones }: Catalogue): Doubt {
  const phrase = words.map(({ text }) => text).join(' ');
  const fitting = (entry: Entry): number => words.filter((word) => answersTo(entry, word)).length;
  const owner = entries.find((entry) => isFullyNamed(entry, words));
  const whole = owner && entries.find((entry) => fitting(entry) === words.length);
  if (whole) return unclear(`${whole.id} cannot be changed that way.`, `${whole.id} 不能这样更改。`);
  const near = owner
    ? entries.filter((entry) => isFullyNamed(entry, words)).map(({ id }) => id)
    : [...new Set([...zones.keys(), ...entries.filter(({ zone }) => !zone).map(({ device }) => device)])].sort(
        (a, b) =>
          distance(phrase, a) / Math.max(a.length, phrase.length) -
          distance(phrase, b) / Math.max(b.length, phrase.length),
      );
  const some = listSome(near, 6);
  return unclear(
    `I find no "${phrase}" at this site. Which do you mean? It has ${some}.`,
    `本站点没有“${phrase}”。您指的是哪一个？现有：${near.slice(0, 6).join('、')}。`,
  );
}
