import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseSite } from '../../src/config/site.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { HOUR, MINUTE } from '../../src/core/duration.ts';
import { weatherQuery } from '../../src/tools/weather.ts';
import { WeatherStation } from '../../src/weather/station.ts';
import { tempFolder } from '../support/folder.ts';
import { fakePlant } from '../support/plant.ts';
import { keptLog } from '../support/site.ts';
import { epwText } from './epw-text.ts';

const MIDNIGHT = Date.parse('2027-02-27T00:00Z');
const SENSORS = { sensors: { temperature: 'roof.temperature' } };

/** Four days from midnight, in which the temperature is a tenth of the hour's number. */
function answer(change = (hourly) => hourly) {
  const hours = Array.from({ length: 96 }, (_, hour) => hour);
  return {
    hourly_units: { time: 'unixtime', temperature_2m: '°C', wind_speed_10m: 'm/s' },
    hourly: change({
      time: hours.map((hour) => MIDNIGHT / 1000 + hour * 3600),
      temperature_2m: hours.map((hour) => hour / 10),
      shortwave_radiation_instant: hours.map(() => 200),
      relative_humidity_2m: hours.map(() => null),
      wind_speed_10m: hours.map(() => 3),
    }),
  };
}

async function startService(context) {
  const service = { asked: [], status: 200, body: answer() };
  const server = createServer((request, response) => {
    service.asked.push(Object.fromEntries(new URLSearchParams(request.url.split('?')[1])));
    response.writeHead(service.status, { location: '/elsewhere' });
    response.end(typeof service.body === 'string' ? service.body : JSON.stringify(service.body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  context.onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/v1/forecast`;
  return Object.assign(service, { settings: { url, latitude: 52.5, longitude: 13.4, api_key_file: 'key' } });
}

function sourcesOf(context, weather) {
  const dir = tempFolder(context);
  writeFileSync(join(dir, 'key'), 'sesame\n');
  writeFileSync(join(dir, 'town.epw'), epwText());
  const { devices, driver } = fakePlant({ 'roof.temperature': 0, 'roof.door': false });
  return parseSite({ site: { id: 'test' }, devices, weather }, { dir, drivers: { fake: driver } }).weather;
}

async function startStation(context, weather) {
  const clock = virtualClock(MIDNIGHT + 10 * HOUR);
  const settings = new Map();
  const store = {
    readSetting: async (key) => settings.get(key),
    saveSetting: async (key, value) => void settings.set(key, JSON.parse(JSON.stringify(value))),
  };
  const { log, lines } = keptLog();
  const sample = () => (rig.roof === undefined ? { quality: 'bad' } : { quality: 'good', value: rig.roof });
  const rig = {
    lines,
    async advance(ms) {
      clock.advance(ms);
      await rig.station.step(clock.now());
    },
    async restart(changed = weather) {
      rig.station = new WeatherStation({ clock, log, store, freeze: (now) => ({ now, sample }) });
      await rig.station.restore();
      rig.station.adopt(sourcesOf(context, changed));
      await rig.advance(0);
    },
    query(hours = 2) {
      const { station } = rig;
      const weatherNow = () => ({ measured: station.measured(), problem: station.problem() });
      return weatherQuery.run({ hours }, { site: clock, services: { forecast: () => station.forecast(), weatherNow } });
    },
    temperatures: (hours) => rig.query(hours).forecast.map(({ temperature_c }) => temperature_c),
  };
  await rig.restart();
  return rig;
}

test('it asks Open-Meteo once an hour, in units that it checks, and a restart asks no sooner', async (context) => {
  const service = await startService(context);
  const rig = await startStation(context, { open_meteo: service.settings });
  await rig.advance(30 * MINUTE);
  await rig.restart();
  expect(service.asked).toMatchObject([
    { latitude: '52.5', timeformat: 'unixtime', wind_speed_unit: 'ms', apikey: 'sesame' },
  ]);
  expect(rig.query()).toMatchObject({ source: 'open-meteo', perfect: false, age_s: 1800, problem: null });
  expect(rig.query().forecast[0]).toEqual({
    time: '2027-02-27T10:00:00.000Z',
    temperature_c: 1,
    irradiance_w_m2: 200,
    humidity_percent: null,
    wind_m_s: 3,
  });
  await rig.advance(30 * MINUTE);
  expect(service.asked).toHaveLength(2);
});

test('a forecast outlasts an outage and a restart, shows its age, and is dropped when too old', async (context) => {
  const service = await startService(context);
  const rig = await startStation(context, { ...SENSORS, open_meteo: service.settings });
  Object.assign(service, { status: 400, body: { error: true, reason: 'The key sesame is spent' } });
  await rig.advance(5 * HOUR);
  await rig.advance(HOUR);
  expect(rig.lines).toHaveLength(1);
  await rig.restart();
  expect(rig.temperatures()).toEqual([1.6, 1.7, 1.8]);
  expect(rig.query().problem).toContain('(HTTP 400: The key … is spent); its last is 6h old, and still in use');
  await rig.advance(19 * HOUR);
  expect(() => rig.query()).toThrow('1d1h old, and too old to use');
  rig.roof = 7;
  expect(rig.query()).toMatchObject({ source: 'sensors', age_s: null });

  Object.assign(service, { status: 200, body: answer() });
  await rig.advance(5 * MINUTE);
  expect(rig.query()).toMatchObject({ source: 'open-meteo', age_s: 0, problem: null });
});

test('the forecast of another place is not used', async (context) => {
  const service = await startService(context);
  const rig = await startStation(context, { open_meteo: service.settings });
  service.status = 503;
  await rig.restart({ open_meteo: { ...service.settings, latitude: 10 } });
  expect(rig.station.forecast()).toBeUndefined();
});

test.for([
  [{ body: '<html>Log in</html>' }, 'no Open-Meteo forecast'],
  [{ body: { ...answer(), hourly_units: { temperature_2m: '°F' } } }, 'hourly_units.temperature_2m'],
  [{ body: answer((hourly) => ({ ...hourly, temperature_2m: hourly.time.map(() => null) })) }, 'no temperature'],
  [{ body: answer((hourly) => ({ ...hourly, time: hourly.time.map((time) => time + 86400) })) }, 'clock'],
  [{ body: ' '.repeat(2e6) }, 'over 1 MB'],
  [{ status: 302 }, 'HTTP 302'],
])('a bad answer gives no forecast, and its cause (%#)', async ([fault, cause], context) => {
  const service = Object.assign(await startService(context), fault);
  const rig = await startStation(context, { open_meteo: service.settings });
  expect(() => rig.query()).toThrow(cause);
  expect(service.asked).toHaveLength(1);
});

test("the site's own sensor corrects the next hours most", async (context) => {
  const rig = await startStation(context, { ...SENSORS, open_meteo: (await startService(context)).settings });
  rig.roof = 4;
  const temperatures = rig.temperatures(48);
  expect(temperatures[0]).toBe(4);
  expect(temperatures[48]).toBeCloseTo(5.9, 1);
});

test('with sensors alone the present lasts, until there is a day to repeat', async (context) => {
  const rig = await startStation(context, SENSORS);
  expect(() => rig.query()).toThrow('none is fresh');
  for (let hour = 0; hour <= 24; hour++) {
    rig.roof = hour % 24;
    await rig.advance(HOUR);
    if (hour === 5) expect(rig.temperatures()).toEqual([5, 5, 5]);
  }
  await rig.restart();
  expect(rig.temperatures(3)).toEqual([0, 1, 2, 3]);
  rig.roof = undefined;
  expect(rig.station.forecast()).toBeUndefined();
});

test("on a real site an EPW file is a typical year, in the file's standard time", async (context) => {
  const rig = await startStation(context, { epw: 'town.epw' });
  expect(rig.query()).toMatchObject({ source: 'epw', perfect: false, basis: expect.stringContaining('typical year') });
  expect(rig.temperatures()).toEqual([4.5, 5.5, 6.5]);
  await rig.advance(HOUR);
  expect(rig.temperatures()).toEqual([5.5, 6.5, 7.5]);
});

test.for([
  [{ epw: 'none.epw' }, 'no such file'],
  [{ epw: 'key' }, 'no EPW file'],
  [{ sensors: { temperature: 'roof.temprature' } }, 'roof.temperature'],
  [{ sensors: { temperature: 'roof.door' } }, 'not a number'],
  [{ open_meteo: { latitude: 0, longitude: 0 } }, 'open_meteo.url'],
  [{ open_meteo: { url: 'http://127.0.0.1/?apikey=x', latitude: 0, longitude: 0 } }, 'api_key_file'],
])('the site file is refused for %j', ([weather, cause], context) => {
  expect(() => sourcesOf(context, weather)).toThrow(cause);
});
