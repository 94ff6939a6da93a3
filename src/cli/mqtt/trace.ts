import type { ProbeRequest } from '../../../drivers/mqtt/probe.ts';
import type { TracedMessage, TracedPoint, TraceEvent } from '../../../drivers/mqtt/trace.ts';
import { locateSite } from '../../config/location.ts';
import { formatDuration, SECOND } from '../../core/duration.ts';
import { formatValue } from '../../core/point.ts';
import { listSome, plural, printable } from '../../core/text.ts';
import { localTime, type SiteOptions, write } from '../output.ts';
import { probe } from '../probe.ts';

type Options = SiteOptions & { broker?: string; for?: string };

export async function trace(target: string | undefined, options: Options): Promise<void> {
  const request: ProbeRequest = { action: 'trace', target, broker: options.broker, for: options.for };
  const time = localTime(locateSite(options.config).timezone);
  for await (const event of probe<TraceEvent>('mqtt', request, options)) {
    if (event.type === 'listening') {
      if (event.note) console.error(printable(event.note));
      console.error(printable(`listening to ${listSome(event.topics)}`));
    } else if (options.json) {
      await write(`${JSON.stringify(event)}\n`);
    } else {
      const lines =
        event.type === 'message'
          ? messageLines(event, time)
          : [`${plural(event.count, 'message')} dropped: they came faster than they could be shown`];
      await write(`${lines.map(printable).join('\n')}\n`);
    }
  }
}

function messageLines(message: TracedMessage, time: (iso: string) => string): string[] {
  const { topic, retained, payload, encoding, cut, bytes, points, notes } = message;
  const marks = [
    retained && 'retained',
    encoding === 'hex' && 'hex',
    cut && `start of ${bytes} bytes`,
    !bytes && 'empty',
  ];
  const heading = [time(message.time), topic, ...marks.flatMap((mark) => (mark ? `[${mark}]` : [])), payload];
  const details = [...points.map((point) => `${point.id} ${stateOf(point, message.time)}`), ...notes];
  return [heading.join(' '), ...details.map((line) => `  ${line}`)];
}

function stateOf({ value, last_value, unit, quality, reason, time }: TracedPoint, arrived: string): string {
  const shown = value ?? last_value;
  if (shown === undefined) return `is bad (${reason})`;
  const ageMs = Date.parse(arrived) - Date.parse(time);
  const remarks = [quality, ...(ageMs >= SECOND ? [`${formatDuration(ageMs)} old`] : [])];
  return `= ${formatValue(shown, unit)} (${remarks.join(', ')})`;
}
