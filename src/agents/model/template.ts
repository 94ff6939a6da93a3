import { DateTime } from 'luxon';
import type { PointId } from '../../core/point.ts';
import { goodValue } from '../../core/sample.ts';
import { suggestion } from '../../core/suggest.ts';
import { listSome } from '../../core/text.ts';
import type { RunContext, SiteFacts } from '../runtime/agent.ts';

const VARIABLE = /\{\{([^{}]*)\}\}/g;
const VARIABLES = ['now', 'points', 'zones'];
const MOST_LISTED = 40;

type Reading = { quality?: unknown };
type Context = RunContext<unknown>;

function variablesIn(template = ''): string[] {
  return [...template.matchAll(VARIABLE)].map(([, name = '']) => name.trim());
}

export function pointsIn(template?: string): PointId[] {
  return variablesIn(template).filter((name) => name.includes('.'));
}

export function templateProblems(template?: string): string[] {
  return variablesIn(template)
    .filter((name) => !name.includes('.') && !VARIABLES.includes(name))
    .map((name) => `"{{${name}}}" is no point and no variable; ${suggestion(name, VARIABLES)}`);
}

/** Whether it gives the same text in every run. */
export function isFixed(template?: string): boolean {
  return variablesIn(template).every((name) => name === 'points' || name === 'zones');
}

export function zonesOf({ points }: Context, { zones }: SiteFacts): string[] {
  const granted = new Set(points);
  return [...zones].flatMap(([name, { temperature }]) => (granted.has(temperature) ? name : []));
}

export function render(template: string, context: Context, site: SiteFacts): string {
  const { snapshot, points, unitOf } = context;
  return template.replace(VARIABLE, (_, typed: string) => {
    const name = typed.trim();
    if (name === 'points') return listSome(points, MOST_LISTED);
    if (name === 'zones') return listSome(zonesOf(context, site), MOST_LISTED);
    if (name === 'now') {
      const now = DateTime.fromMillis(snapshot.now.wall, { zone: site.timezone, locale: 'en' });
      return now.toFormat("cccc yyyy-LL-dd'T'HH:mmZZ");
    }
    const value = goodValue(snapshot, name);
    return value === undefined ? 'unknown (no fresh reading)' : `${asData(value)} ${unitOf(name) ?? ''}`.trim();
  });
}

/** JSON that spends few tokens, and in which a server finds none of its chat template's markers. */
export function asData(value: unknown): string {
  const shorten = (_: string, part: unknown): unknown => {
    // That a reading is good says that it is fresh.
    if ((part as Reading | null)?.quality === 'good')
      return { ...(part as Reading), quality: undefined, time: undefined };
    if (typeof part === 'number') return Number(Math.abs(part) < 1 ? part.toPrecision(3) : part.toFixed(3));
    return typeof part === 'string' ? part.replace(/^(\d{4}-\d\d-\d\dT\d\d:\d\d):[\d.]+Z$/, '$1Z') : part;
  };
  return (JSON.stringify(value, shorten) ?? 'null').replaceAll('<', '\\u003c');
}
