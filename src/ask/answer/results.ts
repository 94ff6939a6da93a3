// Puts a tool's result into words. No model writes any of them, so every number is the tool's.
import type { InputOf, OutputOf, ToolName } from '../plan.ts';
import { changeLine, comfortLine, controlLines, holdLine, limitLine, zoneLines } from './control.ts';
import { comparison, figureLine, ranking } from './figures.ts';
import type { Voice } from './voice.ts';

type Context<Name extends ToolName> = { input: InputOf<Name>; zoneOf(point: string): string | undefined };

const WORDINGS: { [Name in ToolName]: (output: OutputOf<Name>, voice: Voice, context: Context<Name>) => string[] } = {
  read_values: ({ figures }, voice) => figures.map((figure) => figureLine(figure, voice)),
  compare_values: comparison,
  rank_points: (output, voice, { input, zoneOf }) => ranking(output, input, voice, zoneOf),
  explain_zone: zoneLines,
  explain_points: ({ points }, voice) => points.flatMap((control) => controlLines(control, voice)),
  read_limits: ({ points }, voice) => points.map((point) => limitLine(point, voice)),
  check_comfort: ({ zones, outside }, voice) => [
    voice.say(
      `Zones outside their comfort band or with no reading: ${outside.length} of ${zones}.`,
      `${zones} 个区域中，${outside.length} 个超出舒适范围或没有读数。`,
    ),
    ...voice.lines(outside.map((zone) => comfortLine(zone, voice))),
  ],
  list_changes: ({ count, changes, from, to }, voice) => [
    voice.say(
      `Audit entries from ${voice.time(from)} to ${voice.time(to)}: ${count}.`,
      `${voice.time(from)} 至 ${voice.time(to)} 共有 ${count} 条审计记录。`,
    ) + (count > changes.length ? voice.say(' The latest:', '最近的记录：') : ''),
    ...changes.map((change) => changeLine(change, voice)),
  ],
  list_holds: ({ holds }, voice) =>
    holds.length === 0
      ? [voice.say('No point is held.', '没有被保持的点位。')]
      : voice.lines(holds.map((hold) => holdLine(hold, voice))),
  list_alarms: ({ alarms }, { say, time, lines }) =>
    alarms.length === 0
      ? [say('There are no alarms.', '当前没有报警。')]
      : lines(
          alarms.map(({ id, message, since, active, acknowledged_by: by }) => {
            const state = active ? say('active', '持续中') : say('ended', '已结束');
            const seen = by ? say(`acknowledged by ${by}`, `${by} 已确认`) : say('not acknowledged', '未确认');
            return `${id}: ${message} (${state}, ${time(since)}, ${seen})`;
          }),
        ),
  list_names: ({ count, names }, { say }, { input: { of } }) => [
    say(`${count} ${of}: `, `共 ${count} 个${{ zones: '区域', devices: '设备', points: '点位' }[of]}：`) +
      names.slice(0, 200).join(', ') +
      (count > 200 ? ', ...' : ''),
  ],
  site_status: statusLines,
};

function statusLines(status: OutputOf<'site_status'>, { say, list, lines }: Voice): string[] {
  const { mode, halted, devices, devices_up, not_up, points_not_good, active_alarms, awaiting_approval, agents } =
    status;
  const state = halted
    ? say('halted', '已暂停控制')
    : mode === 'live'
      ? say('live', '正在实际控制')
      : say('in shadow mode', '处于影子模式');
  return [
    say(
      `The site is ${state}. Devices up: ${devices_up} of ${devices}. Active alarms: ${active_alarms}.`,
      `站点${state}。${devices} 台设备中 ${devices_up} 台在线，活动报警 ${active_alarms} 条。`,
    ),
    not_up.length > 0 && say('Not up: ', '不在线：') + list(not_up.map(({ id, state }) => `${id} (${state})`)),
    points_not_good.length > 0 && say('No good reading: ', '没有有效读数：') + list(points_not_good),
    awaiting_approval > 0 &&
      say(`Requests that wait for approval: ${awaiting_approval}.`, `${awaiting_approval} 个请求等待批准。`),
    agents.length > 0 &&
      say('Agents: ', '代理：') + list(agents.map(({ agent_id, status }) => `${agent_id} (${status})`)),
    ...lines(status.problems),
  ].filter((line) => typeof line === 'string');
}

export function resultLines<Name extends ToolName>(
  tool: Name,
  output: OutputOf<Name>,
  voice: Voice,
  context: Context<Name>,
): string[] {
  return WORDINGS[tool](output, voice, context);
}
