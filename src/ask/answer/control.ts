import { callerName } from '../../core/proposal.ts';
import type { Change, Control } from '../../tools/site/control.ts';
import type { Comfort } from '../../tools/site/zones.ts';
import type { OutputOf } from '../plan.ts';
import { figureLine } from './figures.ts';
import type { Voice } from './voice.ts';

/** Someone else's words are shown as a quotation. */
function quoted(reason: string): string {
  return reason && ` (${JSON.stringify(reason)})`;
}

export function holdLine(
  { point, value, unit, writer, expires, reason }: NonNullable<Control['hold']>,
  voice: Voice,
): string {
  const { say, time } = voice;
  const held = voice.value(value, unit);
  const until = writer.startsWith('protection:') ? say('its cause has passed', '其原因消除') : time(expires);
  return say(
    `${writer} holds ${point} at ${held} until ${until}${quoted(reason)}.`,
    `${writer} 将 ${point} 保持在 ${held}，直到 ${until}${quoted(reason)}。`,
  );
}

export function changeLine({ time, point, value, writer, user, cause, outcome, reason }: Change, voice: Voice): string {
  const who = callerName({ writer, user });
  return `${voice.time(time)} ${point} = ${voice.value(value)}: ${who}, ${cause}, ${outcome}${quoted(reason)}`;
}

export function limitLine(
  { figure: { point, unit }, limit, fallback }: OutputOf<'read_limits'>['points'][number],
  voice: Voice,
): string {
  const { say, value, list } = voice;
  if (!limit) return say(`${point} has no limits, so it is never written.`, `${point} 没有配置限值，因此不可写入。`);
  const { min, max, max_step, values, writers } = limit;
  const parts = [
    values && list(values.map((each) => value(each, unit))),
    min !== null && say(`at least ${value(min, unit)}`, `最低 ${value(min, unit)}`),
    max !== null && say(`at most ${value(max, unit)}`, `最高 ${value(max, unit)}`),
    max_step !== null && say(`in steps of up to ${value(max_step, unit)}`, `每次最多调整 ${value(max_step, unit)}`),
    say(`written by ${list(writers)}`, `可写入者 ${list(writers)}`),
    fallback !== null && say('fallback ', '回退值 ') + value(fallback, unit),
  ];
  return `${point}${say(': ', '：')}${parts.filter(Boolean).join(say('; ', '；'))}${say('.', '。')}`;
}

export function controlLines(control: Control, voice: Voice): string[] {
  const { say, time } = voice;
  const { figure, limit, hold, last_change, last_refusal, owed_obstacle } = control;
  if (!limit)
    return [
      figureLine(figure, voice),
      say('gridwarden only reads it, and does not know what drives it.', 'gridwarden 只读取该点位，不知道其变化原因。'),
    ];
  return [
    figureLine(figure, voice),
    hold ? holdLine(hold, voice) : say('Nobody holds it.', '当前无人保持该点位。'),
    last_change && say('Last write: ', '最近一次写入：') + changeLine(last_change, voice),
    last_refusal &&
      `${say('Last refusal: ', '最近一次拒绝：')}${time(last_refusal.time)} ${last_refusal.writer}: ${last_refusal.message}`,
    owed_obstacle && say('Its fallback is owed: ', '回退值尚未写入：') + owed_obstacle,
    control.changed_at_device &&
      say('It was changed at the device, so agents keep off.', '它在设备上被手动更改，代理暂不干预。'),
    control.halted && say('The site is halted.', '站点已暂停控制。'),
    control.shadow && say('It is in shadow mode, so nothing is written to it.', '它处于影子模式，不会实际写入。'),
  ].filter((line) => typeof line === 'string');
}

export function comfortLine(
  { zone, temperature, comfort_c: [low, high], state, outside_by_k }: Comfort,
  { say, value }: Voice,
): string {
  const [now, band, by] = [value(temperature.value, 'degC'), `${low}-${value(high, 'degC')}`, value(outside_by_k, 'K')];
  return {
    unknown: say(
      `${zone} has no good temperature reading (${temperature.problem}).`,
      `${zone} 没有有效的温度读数（${temperature.problem}）。`,
    ),
    comfortable: say(
      `${zone} is at ${now}, within its comfort band of ${band}.`,
      `${zone} 当前 ${now}，在舒适范围 ${band} 之内。`,
    ),
    cold: say(
      `${zone} is at ${now}, ${by} below its comfort band of ${band}.`,
      `${zone} 当前 ${now}，比舒适范围 ${band} 低 ${by}。`,
    ),
    warm: say(
      `${zone} is at ${now}, ${by} above its comfort band of ${band}.`,
      `${zone} 当前 ${now}，比舒适范围 ${band} 高 ${by}。`,
    ),
  }[state];
}

export function zoneLines(zone: OutputOf<'explain_zone'>, voice: Voice): string[] {
  const { say, value } = voice;
  const {
    cause,
    setpoints,
    scheduled,
    last_hour: { course },
  } = zone;
  const side = zone.side === 'heating' ? say('heating', '供暖') : say('cooling', '制冷');
  const setpoint = value(setpoints.find((each) => each.side === zone.side)?.figure.value ?? null, 'degC');
  const causes = {
    none: undefined,
    no_reading: say('Check its sensor first.', '请先检查其传感器。'),
    no_control: say(`It has no ${side} setpoint here.`, `该区域没有${side}设定点。`),
    setpoint_unknown: say(`Its ${side} setpoint cannot be read.`, `无法读取其${side}设定值。`),
    not_reaching: say(
      `It has not reached its ${side} setpoint of ${setpoint}: the plant is still catching up, or is not delivering.`,
      `它尚未达到${side}设定值 ${setpoint}：设备仍在追赶，或出力不足。`,
    ),
    setpoint: say(`The cause is its ${side} setpoint of ${setpoint}.`, `原因是其${side}设定值为 ${setpoint}。`),
  };
  const [first, last] = [course?.first ?? null, course?.last ?? null].map((each) => value(each, 'degC'));
  return [
    comfortLine(zone, voice),
    causes[cause],
    scheduled === false && say('Its schedule says that it is unoccupied now.', '按时间表，该区域当前无人使用。'),
    course && say(`In the last hour it went from ${first} to ${last}.`, `过去一小时从 ${first} 变为 ${last}。`),
    ...setpoints.flatMap((control) => controlLines(control, voice)),
  ].filter((line) => typeof line === 'string');
}
