import { z } from 'zod';
import type { Clock, Instant } from '../core/clock.ts';
import { DAY, formatDuration, HOUR, MINUTE } from '../core/duration.ts';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { PointId } from '../core/point.ts';
import { goodNumber, type Snapshot } from '../core/sample.ts';
import type { Conversion } from '../core/units.ts';
import { FORECAST_HOURS, type Forecast, type WeatherPoint } from '../core/weather.ts';
import { type Epw, epwHours } from './epw.ts';
import { type Endpoint, fetchForecast } from './open-meteo.ts';
import { anchored, persistence } from './persistence.ts';

export type Sensor = Conversion & { point: PointId; gives: Exclude<keyof WeatherPoint, 'at'> };

export type WeatherSources = {
  sensors: Sensor[];
  /** It is `perfect` where EnergyPlus runs the site with it. */
  epw?: Epw & { perfect: boolean };
  openMeteo?: Endpoint & { everyMs: number; maxAgeMs: number };
};

type Parts = {
  clock: Clock;
  log: Log;
  freeze(now: Instant, points: readonly PointId[]): Snapshot;
  store: { readSetting(key: string): Promise<unknown>; saveSetting(key: string, value: unknown): Promise<void> };
};

const RETRY_MS = 5 * MINUTE;
/** A reading stands for a full hour only where it was taken this soon after it. */
const ON_THE_HOUR_MS = 20 * MINUTE;

const optional = z.number().optional();
const hoursSchema = z.array(
  z.object({
    at: z.number(),
    temperature_c: z.number(),
    irradiance_w_m2: optional,
    humidity_percent: optional,
    wind_m_s: optional,
  }),
);
/** This is a stored format. */
const keptSchema = z.object({
  seen: hoursSchema,
  fetched: z.object({ place: z.string(), at: z.number(), hours: hoursSchema }).optional(),
});

const placeOf = ({ url, latitude, longitude }: Endpoint): string => `${url} ${latitude} ${longitude}`;

/** The site's weather, from the best source that is fresh. What it has seen and fetched outlasts a restart. */
export class WeatherStation {
  readonly #parts: Parts;
  #sources: WeatherSources = { sensors: [] };
  #kept: z.output<typeof keptSchema> = { seen: [] };
  #typical: WeatherPoint[] = [];
  #fetching: AbortController | undefined;
  #isRestored = false;
  #due = 0;
  #fault: string | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Only the first call reads the disk. */
  async restore(): Promise<void> {
    if (this.#isRestored) return;
    this.#kept = keptSchema.safeParse(await this.#parts.store.readSetting('weather')).data ?? this.#kept;
    this.#isRestored = true;
  }

  adopt(sources: WeatherSources): void {
    this.close();
    this.#sources = sources;
    this.#typical = [];
    this.#fault = undefined;
    if (!sources.openMeteo || this.#kept.fetched?.place !== placeOf(sources.openMeteo)) this.#kept.fetched = undefined;
    // A daemon that keeps restarting must not use up the service's quota.
    this.#due = this.#parts.clock.now().mono + (sources.openMeteo?.everyMs ?? 0) - this.#age();
  }

  /** Starts a fetch where one is due. The promise never rejects. */
  step(now: Instant): Promise<void> | undefined {
    const at = now.wall - (now.wall % HOUR);
    const measured = this.#kept.seen.at(-1)?.at !== at && now.wall - at < ON_THE_HOUR_MS && this.measured();
    if (measured) {
      const earlier = this.#kept.seen.filter((hour) => hour.at >= at - DAY && hour.at < at);
      this.#keep({ seen: [...earlier, { ...measured, at }] });
    }
    const { openMeteo } = this.#sources;
    return openMeteo && !this.#fetching && now.mono >= this.#due ? this.#fetch(openMeteo, now) : undefined;
  }

  /** What the site's sensors show now. Undefined without a good temperature. */
  measured(): WeatherPoint | undefined {
    const { sensors } = this.#sources;
    if (sensors.length === 0) return undefined;
    const snapshot = this.#parts.freeze(
      this.#parts.clock.now(),
      sensors.map(({ point }) => point),
    );
    const values: Partial<WeatherPoint> = {};
    for (const { point, gives, scale, offset } of sensors) {
      const value = goodNumber(snapshot, point);
      if (value !== undefined) values[gives] = value * scale + offset;
    }
    const { temperature_c } = values;
    return temperature_c === undefined ? undefined : { at: snapshot.now.wall, ...values, temperature_c };
  }

  forecast(): Forecast | undefined {
    const { wall } = this.#parts.clock.now();
    const { epw } = this.#sources;
    if (epw?.perfect) return this.#fromFile(epw, wall);
    const measured = this.measured();
    const fetched = this.#freshHours(wall);
    if (fetched) {
      const hours = measured ? anchored(fetched, measured) : fetched;
      return { source: 'open-meteo', perfect: false, hours, fetchedAt: this.#kept.fetched?.at };
    }
    if (measured) return { source: 'sensors', perfect: false, hours: persistence(this.#kept.seen, measured) };
    return epw && this.#fromFile(epw, wall);
  }

  problem(): string | undefined {
    if (this.#fault === undefined) return undefined;
    const age = this.#age();
    const use = this.#freshHours(this.#parts.clock.now().wall) ? 'still in use' : 'too old to use';
    const last = age === Infinity ? '' : `; its last is ${formatDuration(age)} old, and ${use}`;
    return `weather: Open-Meteo gave no forecast (${this.#fault})${last}`;
  }

  close(): void {
    this.#fetching?.abort();
    this.#fetching = undefined;
  }

  /** A forecast from the future was dated by a wrong clock, so its age is unknown. */
  #age(): number {
    const age = this.#parts.clock.now().wall - (this.#kept.fetched?.at ?? -Infinity);
    return age < -MINUTE ? Infinity : Math.max(0, age);
  }

  #freshHours(wall: number): WeatherPoint[] | undefined {
    if (this.#age() > (this.#sources.openMeteo?.maxAgeMs ?? 0)) return undefined;
    const hours = this.#kept.fetched?.hours.filter(({ at }) => at > wall - HOUR).slice(0, FORECAST_HOURS + 2) ?? [];
    return hours.length > 1 ? hours : undefined;
  }

  #fromFile(epw: NonNullable<WeatherSources['epw']>, wall: number): Forecast | undefined {
    const from = this.#typical[0]?.at ?? Infinity;
    // A simulation's clock shows the file's standard time as UTC.
    if (wall < from || wall >= from + HOUR) this.#typical = epwHours(epw, wall, epw.perfect ? 0 : epw.utcOffsetMs);
    return this.#typical.length > 1 ? { source: 'epw', perfect: epw.perfect, hours: this.#typical } : undefined;
  }

  async #fetch(service: NonNullable<WeatherSources['openMeteo']>, now: Instant): Promise<void> {
    const { log } = this.#parts;
    const fetching = new AbortController();
    this.#fetching = fetching;
    const answer = await fetchForecast(service, now.wall, fetching.signal).catch(messageOf);
    if (fetching.signal.aborted) return;
    this.#fetching = undefined;
    const hadFault = this.#fault !== undefined;
    if (typeof answer === 'string') {
      this.#due = now.mono + RETRY_MS;
      this.#fault = answer;
      if (!hadFault) log.warn(`${this.problem()}; trying every ${formatDuration(RETRY_MS)}`);
      return;
    }
    this.#due = now.mono + service.everyMs;
    this.#fault = undefined;
    this.#keep({ fetched: { place: placeOf(service), at: now.wall, hours: answer } });
    if (hadFault) log.info('weather: Open-Meteo answers again');
  }

  #keep(news: Partial<z.output<typeof keptSchema>>): void {
    this.#kept = { ...this.#kept, ...news };
    // The store reports its own trouble.
    this.#parts.store.saveSetting('weather', this.#kept).catch(() => undefined);
  }
}
