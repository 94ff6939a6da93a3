import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import papa from 'papaparse';
import { expect, test } from 'vitest';
import { loadSite } from '../../src/config/site.ts';
import { gridwarden } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';

const sparkplug = { group: 'plant', primary_host: 'main' };

function siteFile(context, scada, { broker = 'main', command_topic = 'hall/set' } = {}) {
  const file = join(tempFolder(context), 'site.yaml');
  const points = {
    setpoint: { topic: 'hall/setpoint', unit: 'degC', writable: true, command_topic },
    mode: { topic: 'hall/mode', type: 'string', writable: true, command_topic: 'hall/mode/set' },
  };
  const document = {
    site: { id: 'gw' },
    brokers: {
      main: { url: 'mqtt://127.0.0.1' },
      twin: { url: 'mqtt://127.0.0.1:1883' },
      other: { url: 'mqtt://127.0.0.1:1884' },
    },
    devices: { hall: { driver: 'mqtt', broker, max_age: '5m', points } },
    limits: {
      'hall.setpoint': { min: -5, max: 26, fallback: 21, writers: ['scada'] },
      'hall.mode': { kind: 'switch', values: ['=1+1', 'off'], writers: ['operator'] },
    },
    scada: { broker: 'main', ...scada },
  };
  writeFileSync(file, JSON.stringify(document));
  return file;
}

test('JSON is on with its own key or with neither', (context) => {
  const speaksJson = (scada) => loadSite(siteFile(context, scada)).site.scada.json !== undefined;
  expect([{}, { sparkplug }, { sparkplug, json: {} }].map(speaksJson)).toEqual([true, false, true]);
});

test.for([
  [{ group: 'a/b' }, 'with no "+", "#" or "/"'],
  [{ group: 'STATE' }, 'keeps "STATE" for hosts'],
  [{ group: 'plant', renew: ['hall.*'] }, 'name a "primary_host"'],
  [{ ...sparkplug, renew: ['hall.mode'] }, 'a switch or an action has no lease'],
])('topic-structure-namespace-valid-group-id, and leases that could not renew: %j', ([keys, words], context) => {
  expect(() => loadSite(siteFile(context, { sparkplug: keys }))).toThrow(words);
});

test("a device's command_topic may not lie under SCADA's topics on the same broker", (context) => {
  const load = (device) => () => loadSite(siteFile(context, { json: {}, sparkplug }, device));
  for (const command_topic of ['gridwarden/gw/command', 'spBv1.0/plant/DCMD/gw/hall', 'spBv1.0/STATE/main']) {
    expect(load({ command_topic, broker: 'twin' })).toThrow(`${command_topic} is one of SCADA's own topics`);
    expect(load({ command_topic, broker: 'other' })).not.toThrow();
  }
  expect(load({ command_topic: 'gridwarden/gw2/command' })).not.toThrow();
});

test('points --csv gives the point list with no daemon, and no formula', async (context) => {
  const { stdout } = await gridwarden(['points', '--csv', '--config', siteFile(context, { sparkplug })]);
  expect(papa.parse(stdout.trim(), { header: true }).data).toMatchObject([
    {
      ...{ point: 'hall.setpoint', unit: 'degC', scada_may_write: 'true', min: '-5', default_hold_s: '1800' },
      ...{ json_topic: '', sparkplug_topic: 'spBv1.0/plant/DDATA/gw/hall', sparkplug_datatype: 'Double' },
      sparkplug_control: 'Control/hall/setpoint',
    },
    { name: 'mode', scada_may_write: 'false', values: "'=1+1 | off", default_hold_s: '' },
  ]);
});
