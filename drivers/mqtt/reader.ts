import type { Instant } from '../../src/core/clock.ts';
import type { Reading } from '../../src/core/sample.ts';
import { parseAvailability } from './availability.ts';
import { type NamedPoint, parsePayload } from './payload.ts';
import { type DeviceSettings, sourcesOf } from './settings.ts';
import { parseTimestamp, TIMESTAMP_FORMS } from './timestamp.ts';

export type Message = { topic: string; payload: Buffer; retained: boolean; arrived: Instant };

/** When the device last spoke, by a message's timestamp, and whether that is later than in the message before. */
export type Spoke = { wall: number; isNews: boolean };

/** What a message says of a device. `problem` is for the engineer, and holds nothing that varies between messages. */
export type Report = { reading?: Reading; spoke?: Spoke; problem?: string };

/** `at` is absent where the age is unknown. */
type Dated = { at?: Instant; spoke?: Spoke; problem?: string };

/** Turns one device's messages into readings, and decides how old they are. */
export class Reader {
  readonly #settings: DeviceSettings;
  readonly #pointsByTopic: Map<string, NamedPoint[]>;
  readonly #offline = new Set<string>();
  readonly #lastByTopic = new Map<string, { wall: number; at?: Instant }>();

  constructor(settings: DeviceSettings) {
    this.#settings = settings;
    const points = Object.entries(settings.points).flatMap(([name, point]) =>
      sourcesOf(point).map(({ topic, path }): NamedPoint => ({ ...point, name, topic, path })),
    );
    this.#pointsByTopic = Map.groupBy(points, ({ topic }) => topic);
  }

  /** The availability topic that says "offline", if one does. */
  get offlineOn(): string | undefined {
    return this.#offline.values().next().value;
  }

  /** For a lost connection, during which an "online" may be missed. */
  forgetAvailability(): void {
    this.#offline.clear();
  }

  read(message: Message): Report {
    const problem = this.#settings.availability.includes(message.topic) ? this.#noteAvailability(message) : undefined;
    const points = this.#pointsByTopic.get(message.topic);
    // What is published for a device that is offline comes from a cache.
    if (!points || this.offlineOn !== undefined) return { problem };

    const { values, bad, timestamp } = parsePayload(message.payload, points, this.#settings.timestamp);
    const { at, ...dated } = this.#date(message, timestamp);
    const reading: Reading = { at: at ?? message.arrived, values: {} };
    if (Object.keys(bad).length > 0) reading.bad = bad;
    else if (Object.keys(values).length === 0) return { problem, ...dated };
    for (const [name, value] of Object.entries(values)) {
      const isFresh = at && message.arrived.mono - at.mono <= (this.#settings.points[name]?.max_age ?? 0);
      if (isFresh) reading.values[name] = value;
      else reading.stale = { ...reading.stale, [name]: value };
    }
    return { reading, problem, ...dated };
  }

  #noteAvailability({ topic, payload }: Message): string | undefined {
    // An empty message clears a retained one, and with it the claim.
    const isOnline = payload.length === 0 || parseAvailability(payload);
    if (isOnline === undefined) return `${topic} says neither online nor offline, and is ignored`;
    if (isOnline) this.#offline.delete(topic);
    else this.#offline.add(topic);
    return undefined;
  }

  #date({ topic, retained, arrived }: Message, timestamp: unknown): Dated {
    if (timestamp === undefined) return retained ? {} : { at: arrived };
    const wall = parseTimestamp(timestamp);
    if (wall === undefined) {
      const key = this.#settings.timestamp?.join('.');
      return { problem: `${key} on ${topic} is not ${TIMESTAMP_FORMS}, so its values are stale` };
    }
    const last = this.#lastByTopic.get(topic);
    const spoke = { wall, isNews: !last || wall > last.wall };
    // Saying the same again makes nothing younger, whatever the sender's clock shows.
    if (wall === last?.wall) return { at: last.at, spoke };

    let at: Instant | undefined = { wall, mono: arrived.mono - (arrived.wall - wall) };
    // A clock that is ahead tells nothing, so only a live arrival can date the message.
    if (wall > arrived.wall) at = retained ? undefined : arrived;
    // Our two clocks drift, which must not put a later message before an earlier one.
    if (at && last?.at && spoke.isNews) at = { wall: at.wall, mono: Math.max(at.mono, last.at.mono) };
    this.#lastByTopic.set(topic, { wall, at });
    return { at, spoke };
  }
}
