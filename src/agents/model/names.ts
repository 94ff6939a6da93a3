// Ties a model's calls and its numbers to the site's own names.
import { formatValue } from '../../core/point.ts';
import { numbersIn } from './answer.ts';
import type { Errand } from './errand.ts';
import { oneValueOf } from './grammar.ts';
import { zonesOf } from './template.ts';

const MOST_NAMES = 300;
const MOST_CITED = 8;

/** The keys of a tool's input that hold such a name, each with its rule. */
export const NAME_RULES = new Map(Object.entries({ point: 'point', points: 'point', match: 'match', zone: 'zone' }));

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];
}

/** Asked about the lobby, a small model may read the office. So a first call keeps to what the request names, if any. */
export function nameRules({ context, site, request }: Errand, isFirst: boolean): string[] {
  const said = new Set(wordsOf(request));
  const deviceOf = (point: string): string => point.slice(0, point.indexOf('.'));
  const isSaid = (name: string): boolean => wordsOf(name).every((word) => said.has(word));
  const all = zonesOf(context, site);
  const zones = isFirst && all.some(isSaid) ? all.filter(isSaid) : all;
  const ofZones = new Set<unknown>(all.filter(isSaid).flatMap((zone) => Object.values(site.zones.get(zone) ?? {})));
  const named = context.points.filter((point) => isSaid(deviceOf(point)) || ofZones.has(point));
  const points = isFirst && named.length > 0 ? named : context.points;
  return Object.entries({ point: points, match: [...points, ...new Set(points.map(deviceOf))], zone: zones }).map(
    ([rule, names]) =>
      `${rule} ::= ${names.length > 0 && names.length <= MOST_NAMES ? oneValueOf([...names]) : 'string'}`,
  );
}

/** The readings that an answer's numbers came from, since a model may put a true number to the wrong name. */
export function citations(answer: string, outputs: unknown[]): string[] {
  const quoted: string[] = answer.match(/\d+(?:\.\d+)?/g) ?? [];
  const cited = new Set<string>();
  JSON.stringify(outputs, (_, part) => {
    const { id, point = id, value, unit, statistic = 'now' } = part ?? {};
    if (typeof point !== 'string' || typeof value !== 'number') return part;
    const forms = numbersIn([String(value), value.toFixed(3)]);
    const name = statistic === 'now' ? point : `${point} ${statistic}`;
    if (quoted.some((number) => forms.has(number)))
      cited.add(`${name} = ${formatValue(Number(value.toPrecision(6)), unit)}`);
    return part;
  });
  return cited.size > 0 ? [`[${[...cited].slice(0, MOST_CITED).join(', ')}]`] : [];
}
