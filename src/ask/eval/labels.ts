// Writes what a run did in the notation of the labels, and compares the two.
import { DateTime } from 'luxon';
import picomatch from 'picomatch';
import { DAY, formatDuration, parseDuration } from '../../core/duration.ts';
import type { Call, Change, InputOf } from '../plan.ts';
import type { SiteOutline } from '../understand/catalogue.ts';
import { expand, type RequestFile } from './requests.ts';

type Span = { from?: string; to?: string };
export type Notation = { file: RequestFile; timezone: string; outline: SiteOutline };

function spanName({ from, to }: Span, { file, timezone: zone }: Notation): string {
  const local = (iso: string): string => DateTime.fromISO(iso, { zone }).toFormat("yyyy-LL-dd'T'HH:mm");
  const end = to ? local(to) : file.now;
  const start = from ? local(from) : DateTime.fromISO(end, { zone }).minus(DAY).toFormat("yyyy-LL-dd'T'HH:mm");
  const [name] = Object.entries(file.periods).find(([, [a, b]]) => a === start && b === end) ?? [];
  return `@${name ?? `${start}/${end}`}`;
}

function callWords(call: Call, notation: Notation): string[] {
  const measure = ({ point, statistic = 'now', ...span }: InputOf<'compare_values'>['a']): string =>
    statistic === 'now' ? point : `${statistic}:${point}${spanName(span, notation)}`;
  switch (call.tool) {
    case 'read_values':
      return ['read', ...call.input.measures.map(measure)];
    case 'compare_values':
      return ['compare', measure(call.input.a), measure(call.input.b)];
    case 'rank_points': {
      const { order, points, statistic = 'now' } = call.input;
      return ['rank', order, ...points, ...(statistic === 'now' ? [] : [statistic + spanName(call.input, notation)])];
    }
    case 'explain_zone':
      return ['zone', call.input.zone];
    case 'explain_points':
      return ['point', ...call.input.points];
    case 'read_limits':
      return ['limits', ...call.input.points];
    case 'list_changes':
      return ['changes', ...(call.input.points ?? []), spanName(call.input, notation)];
    case 'list_names':
      return ['list', call.input.of];
    default:
      return [
        { check_comfort: 'comfort', list_alarms: 'alarms', list_holds: 'holds', site_status: 'status' }[call.tool],
      ];
  }
}

function changeWords(change: Change): string[] {
  if (change.action === 'release') return ['release', ...change.points];
  const hold = change.hold_ms === undefined ? [] : [formatDuration(change.hold_ms)];
  return ['set', ...change.writes.map(({ point, value }) => `${point}=${value}`), ...hold];
}

function step([verb, ...words]: string[]): string {
  return [verb, ...words.sort()].join(' ');
}

export function stepsDone(calls: Call[], change: Change | undefined, notation: Notation): string[] {
  return [...calls.map((call) => callWords(call, notation)), ...(change ? [changeWords(change)] : [])].map(step);
}

/** Each sequence of steps that a label accepts. */
export function stepsAccepted(label: string, { outline }: Notation): string[][] {
  function spelt(word: string): string[] {
    if (word === '$zones') return [...outline.zones.values()].map(({ temperature }) => temperature);
    if (word.includes('*')) return [...outline.points.keys()].filter((id) => picomatch.isMatch(id, word));
    const ms = parseDuration(word);
    return [ms === undefined ? word : formatDuration(ms)];
  }
  return expand(label).map((choice) =>
    choice === 'none' ? [] : choice.split(';').map((each) => step(each.trim().split(/ +/).flatMap(spelt))),
  );
}
