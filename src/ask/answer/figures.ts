import type { Figure } from '../../tools/site/measure.ts';
import type { InputOf, OutputOf } from '../plan.ts';
import type { Voice } from './voice.ts';

/** A span with less than this is said to have gaps. */
const WHOLE_PERCENT = 98;

export function figureLine(figure: Figure, { say, value: show, time }: Voice): string {
  const { point, statistic, value, unit, problem, from = '', to = '', course, demand, covered_percent = 100 } = figure;
  if (statistic === 'now') {
    if (value === null)
      return say(`${point} has no good reading (${problem}).`, `${point} 当前没有有效读数（${problem}）。`);
    return say(`${point} is ${show(value, unit)}.`, `${point} 当前为 ${show(value, unit)}。`);
  }
  const span = say(`${point}, ${time(from)} to ${time(to)}: `, `${point}，${time(from)} 至 ${time(to)}：`);
  if (problem === 'not_a_counter')
    return span + say('it fell in that time, so it has no total.', '该值期间有下降，无法累计。');
  if (value === null) return span + say('no good samples are stored.', '没有存储有效数据。');
  const names = {
    min: say('lowest', '最低'),
    max: say('highest', '最高'),
    total: say('total', '累计'),
    mean: say('mean', '平均'),
  };
  const parts = [
    `${names[statistic === 'summary' ? 'mean' : statistic]} ${show(value, unit)}`,
    figure.time && say(`at about ${time(figure.time)}`, `约在 ${time(figure.time)}`),
    demand !== undefined &&
      say(`highest 15-minute mean ${show(demand, unit)}`, `15 分钟平均最高 ${show(demand, unit)}`),
    course && `${names.min} ${show(course.min, unit)}`,
    course && `${names.max} ${show(course.max, unit)}`,
    course &&
      say(
        `from ${show(course.first, unit)} to ${show(course.last, unit)}`,
        `从 ${show(course.first, unit)} 到 ${show(course.last, unit)}`,
      ),
  ];
  const gaps = say(
    ` Samples cover only ${covered_percent} % of that time.`,
    `数据仅覆盖该时段的 ${covered_percent} %。`,
  );
  return (
    span + parts.filter(Boolean).join(say(', ', '，')) + say('.', '。') + (covered_percent < WHOLE_PERCENT ? gaps : '')
  );
}

export function comparison({ figures, difference }: OutputOf<'compare_values'>, voice: Voice): string[] {
  const { say, value, time } = voice;
  const lines = figures.map((figure) => figureLine(figure, voice));
  const [a, b] = figures;
  if (!a || !b || difference === null) return [...lines, say('So they cannot be compared.', '因此无法比较。')];
  if (Math.abs(difference) < 1e-9) return [say('They are the same.', '两者相同。'), ...lines];
  const name = ({ point, from }: Figure): string =>
    a.point !== b.point
      ? point
      : from
        ? say(`${point} from ${time(from)}`, `${time(from)} 起的 ${point}`)
        : say(`${point} now`, `当前的 ${point}`);
  const by = value(Math.abs(difference), a.unit);
  const verdict = say(
    `${name(a)} is ${by} ${difference > 0 ? 'higher' : 'lower'} than ${name(b)}.`,
    `${name(a)} 比 ${name(b)} ${difference > 0 ? '高' : '低'} ${by}。`,
  );
  return [verdict, ...lines];
}

export function ranking(
  { figures, ranked, without_value }: OutputOf<'rank_points'>,
  { order }: InputOf<'rank_points'>,
  voice: Voice,
  zoneOf: (point: string) => string | undefined,
): string[] {
  const { say, list } = voice;
  const [first] = figures;
  const name = first && (zoneOf(first.point) ?? first.point);
  const unknown = list(without_value);
  return [
    ...(first
      ? [
          say(
            `The ${order} of ${ranked} is ${name}.`,
            `${ranked} 个之中${order === 'highest' ? '最高' : '最低'}的是 ${name}。`,
          ),
        ]
      : []),
    ...figures.map((figure) => figureLine(figure, voice)),
    ...(unknown ? [say(`No value, so not ranked: ${unknown}.`, `没有数值，未参与排序：${unknown}。`)] : []),
  ];
}
