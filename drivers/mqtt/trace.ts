import { isUtf8 } from 'node:buffer';
import { isoTime } from '../../src/core/clock.ts';
import type { Broker } from '../../src/core/driver.ts';
import { Failure } from '../../src/core/errors.ts';
import type { Value } from '../../src/core/point.ts';
import type { ReadFault, Reading, Sample } from '../../src/core/sample.ts';
import { listen } from './listen.ts';
import { type Message, Reader } from './reader.ts';
import { type DeviceSettings, topicsOf } from './settings.ts';

export const MAX_WAITING = 1000;
const MAX_SHOWN_BYTES = 4096;

export type TracedPoint = {
  id: string;
  /** Null unless it is good. */
  value: Value | null;
  last_value?: Value;
  unit?: string;
  quality: Sample['quality'];
  reason?: ReadFault;
  time: string;
};

export type TracedMessage = {
  type: 'message';
  time: string;
  topic: string;
  retained: boolean;
  bytes: number;
  /** Its start, where it is `cut`. In hexadecimal, where it is not UTF-8. */
  payload: string;
  encoding: 'utf8' | 'hex';
  cut: boolean;
  points: TracedPoint[];
  notes: string[];
};

export type TraceEvent =
  TracedMessage | { type: 'listening'; topics: string[]; note?: string } | { type: 'dropped'; count: number };

type Tracing = {
  filters: string[];
  devices: ReadonlyMap<string, DeviceSettings>;
  note?: string;
  forMs?: number;
  signal: AbortSignal;
};
type Watched = { id: string; settings: DeviceSettings; reader: Reader; topic: string };

/** Messages as they come. Those that a slow reader has no room for are counted, at the place of the gap. */
export async function* trace(
  broker: Broker,
  { filters, devices, note, forMs, signal }: Tracing,
): AsyncGenerator<TraceEvent> {
  const watched = [...devices].flatMap(([id, settings]) => {
    const reader = new Reader(settings);
    return topicsOf(settings).map((topic): Watched => ({ id, settings, reader, topic }));
  });
  const watchedByTopic = Map.groupBy(watched, ({ topic }) => topic);
  const waiting: TraceEvent[] = [];
  const abandoned = new AbortController();
  let wake = (): void => undefined;
  let isOver = false;

  function onMessage(message: Message): void {
    // Even one that is dropped may say that a device is offline.
    const event = traced(message, watchedByTopic.get(message.topic) ?? []);
    const last = waiting.at(-1);
    if (waiting.length < MAX_WAITING) waiting.push(event);
    else if (last?.type === 'dropped') last.count++;
    else waiting.push({ type: 'dropped', count: 1 });
    wake();
  }
  function onReady(): void {
    waiting.push({ type: 'listening', topics: filters, note });
    wake();
  }
  const either = AbortSignal.any([signal, abandoned.signal]);
  const listening = listen(broker, { filters, forMs, signal: either, onMessage, onReady }).finally(() => {
    isOver = true;
    wake();
  });

  try {
    while (!signal.aborted && (waiting.length > 0 || !isOver)) {
      const event = waiting.shift();
      if (event) yield event;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    abandoned.abort();
  }
  const fault = await listening;
  if (fault) throw new Failure(`${fault.problem}; ${fault.fix}`);
}

function traced(message: Message, watched: Watched[]): TracedMessage {
  const { topic, retained, payload, arrived } = message;
  const encoding = isUtf8(payload) ? 'utf8' : 'hex';
  const event: TracedMessage = {
    type: 'message',
    time: isoTime(arrived.wall),
    topic,
    retained,
    bytes: payload.length,
    payload: payload.toString(encoding, 0, MAX_SHOWN_BYTES),
    encoding,
    cut: payload.length > MAX_SHOWN_BYTES,
    points: [],
    notes: [],
  };
  for (const { id, settings, reader } of watched) {
    const { reading, problem } = reader.read(message);
    if (reading) event.points.push(...pointsOf(id, settings, reading));
    if (problem !== undefined) event.notes.push(`${id}: ${problem}`);
    else if (reader.offlineOn !== undefined) event.notes.push(`${id}: offline, so all of its points are bad`);
    else if (settings.availability.includes(topic)) event.notes.push(`${id}: online`);
    else if (!reading) event.notes.push(`${id}: none of its points' paths is in this message`);
  }
  return event;
}

function pointsOf(device: string, { points }: DeviceSettings, { at, values, stale, bad }: Reading): TracedPoint[] {
  const point = (name: string, state: Omit<TracedPoint, 'id' | 'time'>): TracedPoint => ({
    id: `${device}.${name}`,
    ...state,
    unit: points[name]?.unit,
    time: isoTime(at.wall),
  });
  return [
    ...Object.entries(values).map(([name, value]) => point(name, { value, quality: 'good' })),
    ...Object.entries(stale ?? {}).map(([name, last]) =>
      point(name, { value: null, quality: 'stale', last_value: last }),
    ),
    ...Object.entries(bad ?? {}).map(([name, reason]) => point(name, { value: null, quality: 'bad', reason })),
  ];
}
