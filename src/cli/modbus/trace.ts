import type { TraceEvent } from '../../../drivers/modbus/probe/trace.ts';
import { locateSite } from '../../config/location.ts';
import { listSome, plural, printable } from '../../core/text.ts';
import { localTime, write } from '../output.ts';
import { hasSiteFile } from '../probe.ts';
import { type BusOptions, probeModbus } from './request.ts';

type Shown = Exclude<TraceEvent, { type: 'watching' }>;

const FUNCTIONS: Record<number, string> = {
  1: 'read coil',
  2: 'read discrete',
  3: 'read holding',
  4: 'read input',
  5: 'write coil',
  6: 'write holding',
  15: 'write coil',
  16: 'write holding',
};
const ARROWS = { request: '→', reply: '←', fault: '!' };

export async function trace(device: string | undefined, options: BusOptions): Promise<void> {
  const local = localTime(hasSiteFile(options) ? locateSite(options.config).timezone : undefined);
  const clock = (iso: string): string => `${local(iso).slice(-8)}${iso.slice(-5, -1)}`;
  for await (const event of probeModbus<TraceEvent>('trace', device, options)) {
    if (event.type === 'watching') {
      const doing = event.own_polls ? 'No daemon runs, so this command polls' : "Watching the daemon's traffic on";
      console.error(printable(`${doing} ${listSome(event.buses)}. Ctrl-C ends it.`));
    } else {
      await write(`${options.json ? JSON.stringify(event) : printable(`${clock(event.time)} ${describe(event)}`)}\n`);
    }
  }
}

function describe(event: Shown): string {
  if (event.type === 'dropped') return `${plural(event.count, 'frame')} left out, since the output is too slow`;
  if (event.type === 'discarded') {
    return `${event.bus} ← discarded ${event.bytes.toUpperCase().replace(/..(?=.)/g, '$& ')}`;
  }
  const { bus, type, unit, function: code, address, count, values, latency_ms } = event;
  const value = (each: number | boolean): string =>
    typeof each === 'number' ? each.toString(16).toUpperCase().padStart(4, '0') : `${Number(each)}`;
  return [
    `${bus} ${ARROWS[type]} unit ${unit} FC${code} ${FUNCTIONS[code]} ${address}×${count}`,
    latency_ms === undefined ? '' : ` in ${latency_ms}ms`,
    values ? `: ${values.map(value).join(' ')}` : '',
    event.type === 'fault' ? `: ${event.message}` : '',
  ].join('');
}
