import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSite } from '../../src/config/site.ts';
import { tempFolder } from '../support/folder.ts';

const SITE = `site: { id: plant, timezone: Europe/Berlin }
mode: live
brokers:
  main: { url: "mqtt://127.0.0.1:1883" }
devices:
  lobby:
    driver: modbus
    tcp: "127.0.0.1:502"
    every: 1s
    points:
      temperature: { table: input, address: 2, type: int16, scale: 0.1, unit: degC }
      setpoint: { table: holding, address: 33, type: int16, scale: 0.1, writable: true }
  plug:
    driver: mqtt
    broker: main
    points:
      power: { topic: plug }
limits:
  lobby.setpoint:
    min: 16
    max: 26
    max_step: 2
    requires: [lobby.temperature]
    writers: [operator, "agent:comfort"]
    fallback: 21
zones:
  lobby: { temperature: lobby.temperature, heating: lobby.setpoint }
agents:
  comfort: { type: energy, config: { zones: [lobby] } }
`;

function load(context, text) {
  const file = join(tempFolder(context), 'site.yaml');
  writeFileSync(file, text);
  return loadSite(file);
}
const gist = ({ site }) =>
  JSON.stringify([
    site.policy.mode,
    [...site.policy.points],
    [...site.policy.limits],
    [...site.devices].map(([, d]) => d.settings),
  ]);

test.for([
  ['max_step: 2', 'max_stpe: 2', ':22: limits.lobby.setpoint.max_stpe: unknown key; did you mean "max_step"?'],
  ['address: 2,', 'adress: 2,', ':11: devices.lobby.points.temperature.adress: unknown key; did you mean "address"?'],
  ['mode: live', 'mode: alive', ':2: mode: unknown value "alive"; did you mean "live"?'],
  ['driver: modbus', 'driver: modbuss', ':7: devices.lobby.driver: unknown value "modbuss"; did you mean "modbus"?'],
  ['every: 1s', 'every: 5', ':9: devices.lobby.every: expected a duration with its unit'],
  ['min: 16', 'min: 16,5', ':20: limits.lobby.setpoint.min: expected a number, not "16,5"'],
  ['min: 16', 'min: .nan', ':20: limits.lobby.setpoint.min: expected a number'],
  ['max_step: 2', 'max_step:', ':22: limits.lobby.setpoint.max_step: expected a number, not nothing'],
  ['min: 16', 'min: 30', ':20: limits.lobby.setpoint.min: 30 is over "max"'],
  ['    min: 16\n', '', ':19: limits.lobby.setpoint: lobby.setpoint is a number, so it needs both'],
  ['    fallback: 21\n', '', ':19: limits.lobby.setpoint: a setpoint needs a "fallback"'],
  ['fallback: 21', 'fallback: 30', ':25: limits.lobby.setpoint.fallback: 30 is over the maximum of 26'],
  ['fallback: 21', 'fallback: 21.05', ':25: limits.lobby.setpoint.fallback: lobby.setpoint cannot hold exactly'],
  ['fallback: 21', 'fallback: warm', ':25: limits.lobby.setpoint.fallback: "warm" is not a finite number'],
  [', writable: true', '', ':19: limits.lobby.setpoint: the point is not writable'],
  ['[lobby.temperature]', '[lobby.temp]', ':23: limits.lobby.setpoint.requires[0]: unknown point "lobby.temp"'],
  ['agent:comfort', 'agent:comfy', ':24: limits.lobby.setpoint.writers[1]: unknown writer "agent:comfy"'],
  ['broker: main', 'broker: mian', ':15: devices.plug.broker: unknown broker "mian"; did you mean "main"?'],
  ['mqtt://127', 'mqtt://me:secret@127', ':4: brokers.main.url: keep the password out of the URL'],
  ['Europe/Berlin', 'Berlin', ':1: site.timezone: expected a time zone'],
  ['  plug:', '  pl/ug:', ':13: devices.pl/ug: a name is'],
  ['  plug:', '  lobby:', ':13: not valid YAML: Map keys must be unique'],
  ['    max: 26', '\tmax: 26', ':21: not valid YAML: Tabs'],
  ['unit: degC', 'unit: degF', ':27: zones.lobby.temperature: lobby.temperature is in degF'],
  ['zones: [lobby]', 'zones: [loby]', ':29: agents.comfort.config.zones[0]: unknown zone "loby"'],
  ['max_step: 2', 'max_step: 0', ':22: limits.lobby.setpoint.max_step: expected over 0, not 0'],
  ['max_step: 2', 'max_writes_per_day: 20000', ':22: limits.lobby.setpoint.max_writes_per_day: expected at most 10000'],
  ['zones: [lobby]', 'zones: []', ':29: agents.comfort.config.zones: it must not be empty'],
  ['    max: 26', '\u00a0\u00a0\u00a0\u00a0max: 26', ':21: not valid YAML: it has a no-break or wide space (U+00A0)'],
  ['max: 26', 'max:\u00a026', ':21: not valid YAML: it has a no-break or wide space (U+00A0)'],
  ['address: 2,', 'address:\u30002,', ':11: not valid YAML: it has a no-break or wide space (U+3000)'],
  ['topic: plug', 'topic: plug\u00a0', ':17: not valid YAML: it has a no-break or wide space (U+00A0)'],
  ['1:502"', '1:502"\u00a0', ':8: not valid YAML: it has a no-break or wide space (U+00A0)'],
  ['driver: modbus', 'driver: energyplus', ':7: devices.lobby.driver: unknown value "energyplus"'],
])('%j typed as %j is refused with file, line and cause', ([from, to, message], context) => {
  expect(() => load(context, SITE.replace(from, to))).toThrow(`site.yaml${message}`);
});

test.for([
  ['Windows line ends and a byte-order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['line ends of CR alone', (text) => text.replaceAll('\n', '\r')],
  ['a no-break space in a comment', (text) => text.replace('max: 26', 'max: 26 #\u00a026\u00a0°C')],
  [
    'other letter case',
    (text) =>
      text.replace('mode: live', 'Mode: LIVE').replaceAll('int16', 'Int16').replace('driver: modbus', 'Driver: Modbus'),
  ],
  ['a hyphen in a key', (text) => text.replace('max_step', 'max-step')],
  ['yes for true', (text) => text.replace('true', 'yes')],
  ['numbers in quotes', (text) => text.replace('16\n', '"16"\n').replace('21', '"21"').replace('33', '"33"')],
  ['one item for a list', (text) => text.replace('[lobby.temperature]', 'lobby.temperature')],
  ['empty sections', (text) => `---\n${text}models:\nschedules:\n\n`],
  ['a glob', (text) => text.replace('  lobby.setpoint:', '  "*.set*":')],
])('a file with %s gives the same site', ([, change], context) => {
  expect(gist(load(context, change(SITE)))).toBe(gist(load(context, SITE)));
});

test('a site is in shadow mode and read-only unless its file says otherwise', (context) => {
  const { policy } = load(context, 'site: { id: a }').site;
  expect([policy.mode, policy.limits.size]).toEqual(['shadow', 0]);
});

test("a point's own limit wins over a glob, and two globs may not share a point", (context) => {
  const text = SITE.replace('limits:', 'limits:\n  "lobby.*": { min: 0, max: 99, fallback: hold }');
  expect(load(context, text).site.policy.limits.get('lobby.setpoint').max).toBe(26);
  expect(() => load(context, text.replace('  lobby.setpoint:', '  "*.setpoint":'))).toThrow(
    'matches lobby.setpoint too',
  );
});

test('an agent with no right to its points is refused', (context) => {
  expect(() => load(context, SITE.replace(', "agent:comfort"', ''))).toThrow(/:29: .*may not write lobby.setpoint/);
});

test('a file that is too large, too nested or an alias bomb is refused', (context) => {
  const file = join(tempFolder(context), 'huge.yaml');
  writeFileSync(file, '');
  truncateSync(file, 2 ** 30);
  expect(() => loadSite(file)).toThrow('over the limit');
  expect(() => load(context, `site: ${'['.repeat(50_000)}${']'.repeat(50_000)}`)).toThrow(/site.yaml/);
  const levels = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  expect(() => load(context, ['k0: &a0 x', ...levels].join('\n'))).toThrow(/alias/i);
});

test('a protection on a point that is restored gets a warning', (context) => {
  const text = `${SITE}protections:\n  frost: { point: lobby.temperature, below: 8, write: { lobby.setpoint: 22 } }\n`;
  expect(load(context, text).warnings).toEqual([]);
  expect(load(context, text.replace('fallback: 21', 'fallback: restore')).warnings).toEqual([
    expect.stringContaining('its value would stay'),
  ]);
});

/** A frost protection, and a `forbid` on the point that it writes. */
const barred = (rest, write = '') => `${SITE.replace('limits:', VALVE)}
protections:
  frost: { point: lobby.temperature, below: 8, write: { lobby.setpoint: 22${write} } }
interlocks:
  bar: { type: forbid, point: lobby.setpoint, ${rest} }`;
const VALVE = `      valve: { topic: valve, type: boolean, writable: true, command_topic: valve/set }
limits:
  plug.valve: { fallback: false }`;

test.for([
  ['while: { point: lobby.temperature, below: 10 }', 'which is so whenever the protection acts'],
  ['to: 22, while: { point: lobby.temperature, below: 8 }', 'which is so whenever the protection acts'],
  ['while: { point: plug.valve, is: false }', 'have the protection write plug.valve too'],
])('a forbid with %s is refused, since it is sure to stop a protection', ([rest, why], context) => {
  expect(() => load(context, barred(rest))).toThrow(
    new RegExp(`:34: protections.frost.write.lobby.setpoint: .*${why}`),
  );
});

test.for(['lobby.temperature, below: 5', 'plug.power, above: 100', 'plug.valve, is: true'])(
  'a forbid while %s gets a warning, since it may stop a protection',
  (condition, context) => {
    const { warnings } = load(context, barred(`while: { point: ${condition} }`));
    expect(warnings).toEqual([expect.stringContaining('the protection cannot act')]);
  },
);

test.for([
  ['while: { point: lobby.temperature, above: 8 }', ''],
  ['to: 26, while: { point: lobby.temperature, below: 10 }', ''],
  ['while: { point: plug.valve, is: false }', ', plug.valve: true'],
])('a forbid with %s leaves a protection alone', ([rest, write], context) => {
  expect(load(context, barred(rest, write)).warnings).toEqual([]);
});

test("a fallback that is both a keyword and one of its point's values gets a warning", (context) => {
  const mode =
    '      mode: { table: holding, address: 34, type: uint16, values: { 0: auto, 1: Hold }, writable: true }\n';
  const site = (fallback) =>
    SITE.replace('  plug:', `${mode}  plug:`).replace('limits:', `limits:\n  lobby.mode: { fallback: ${fallback} }`);
  expect(load(context, site('Hold')).warnings).toEqual([expect.stringContaining('limits.lobby.mode.fallback: "hold"')]);
  expect(['auto', 'restore'].flatMap((fallback) => load(context, site(fallback)).warnings)).toEqual([]);
});
