// Each contender polls every port each second, and publishes each poll as one JSON message at QoS 1.
import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { MAIN } from '../build.ts';
import { NAMES, POINTS, TOPIC } from './load.ts';
import { launch, onPath, type Program } from './programs.ts';

export type Place = { folder: string; ports: number[]; url: string };

export type Contender = { name: string; start(place: Place): Program };

type Extras = { site?: object; firstDevice?: object };

export function siteFileIn(folder: string): string {
  return join(folder, 'site.yaml');
}

/** The built daemon, with history and store-and-forward as they are by default. */
export function gridwarden({ site, firstDevice }: Extras = {}): Contender {
  function start({ folder, ports, url }: Place): Program {
    const points = NAMES.map((name, index) => [name, { table: 'input', address: 2 * index, type: 'float32' }]);
    writeFileSync(join(folder, 'meter.yaml'), stringify({ points: Object.fromEntries(points) }));
    const devices = ports.map((port, index) => [
      `d${index}`,
      {
        driver: 'modbus',
        tcp: `127.0.0.1:${port}`,
        every: '1s',
        profile: './meter.yaml',
        ...(index === 0 && firstDevice),
      },
    ]);
    const standard = {
      site: { id: 'bench', timezone: 'Europe/Berlin' },
      brokers: { main: { url } },
      scada: { broker: 'main' },
    };
    writeFileSync(siteFileIn(folder), stringify({ ...standard, ...site, devices: Object.fromEntries(devices) }));
    return launch(process.execPath, [MAIN, 'run', '--config', siteFileIn(folder)]);
  }
  return { name: 'gridwarden', start };
}

/** A small cap makes it compact within minutes, where by default that may take an hour. */
export function compacting(maxSizeMb: number): Contender {
  return gridwarden({ site: { history: { max_size_mb: maxSizeMb } } });
}

export const bareLoop: Contender = {
  name: 'a bare modbus-serial loop',
  start: ({ folder, ports, url }) =>
    launch(process.execPath, [join(import.meta.dirname, 'bare-loop.ts'), folder, url, ...ports.map(String)]),
};

/** One request and one lasting connection for each device, and no tag that the topic does not need. */
export function telegraf(buffer: 'memory' | 'disk'): Contender | undefined {
  const program = onPath('telegraf');
  const fields = NAMES.map((name, index) => `{ address = ${2 * index}, name = "${name}", type = "FLOAT32" }`);
  const input = (port: number, index: number): string => `
    [[inputs.modbus]]
    name = "d${index}"
    controller = "tcp://127.0.0.1:${port}"
    timeout = "1s"
    configuration_type = "request"
    taginclude = ["name"]
    [[inputs.modbus.request]]
    slave_id = 1
    register = "input"
    byte_order = "ABCD"
    fields = [${fields.join(', ')}]`;
  const settings = ({ folder, ports, url }: Place): string => `
    [agent]
    interval = "1s"
    flush_interval = "1s"
    omit_hostname = true
    skip_processors_after_aggregators = true
    buffer_strategy = "${buffer}"
    buffer_directory = ${JSON.stringify(folder)}
    [[outputs.mqtt]]
    servers = ["${url.replace('mqtt:', 'tcp:')}"]
    topic = '${TOPIC}/telemetry/{{ .Tag "name" }}'
    qos = 1
    keep_alive = 30
    data_format = "json"
    json_timestamp_units = "1ms"
    ${ports.map(input).join('')}`;
  if (!program) return undefined;
  return {
    name: `Telegraf, ${buffer} buffer`,
    start(place) {
      writeFileSync(join(place.folder, 'telegraf.conf'), `${settings(place)}\n`);
      return launch(program, ['--config', join(place.folder, 'telegraf.conf')]);
    },
  };
}

/** With node-red-contrib-modbus, which must be installed beside it. It has no editor, and shows no status. */
export function nodeRed(): Contender | undefined {
  const program = onPath('node-red');
  if (!program) return undefined;
  return {
    name: 'Node-RED',
    start(place) {
      const settings = { httpAdminRoot: false, httpNodeRoot: false, uiHost: '127.0.0.1', flowFile: 'flows.json' };
      writeFileSync(join(place.folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)};`);
      writeFileSync(join(place.folder, 'flows.json'), JSON.stringify(flowsFor(place)));
      return launch(process.execPath, [realpathSync(program), '--no-telemetry', '--userDir', place.folder]);
    },
  };
}

function flowsFor({ ports, url }: Place): object[] {
  const decode = `const values = {};
    for (let i = 0; i < ${POINTS}; i++) values['p' + i] = msg.payload.buffer.readFloatBE(4 * i);
    return { topic: msg.topic, payload: { time: Date.now(), values } };`;
  const { hostname, port } = new URL(url);
  const devices = ports.flatMap((tcpPort, index) => [
    {
      ...{ id: `client${index}`, type: 'modbus-client', clienttype: 'tcp', tcpType: 'DEFAULT', unit_id: 1 },
      ...{ tcpHost: '127.0.0.1', tcpPort, bufferCommands: false, clientTimeout: 1000, reconnectOnTimeout: true },
    },
    {
      ...{ id: `read${index}`, z: 'flow', type: 'modbus-read', server: `client${index}`, wires: [[], ['decode']] },
      ...{ topic: `${TOPIC}/telemetry/d${index}`, unitid: 1, dataType: 'InputRegister', adr: 0, quantity: 2 * POINTS },
      ...{ rate: 1, rateUnit: 's', x: 0, y: 0 },
    },
  ]);
  return [
    { id: 'flow', type: 'tab' },
    { id: 'broker', type: 'mqtt-broker', broker: hostname, port, autoConnect: true, protocolVersion: 4 },
    { id: 'decode', z: 'flow', type: 'function', func: decode, outputs: 1, wires: [['out']], x: 0, y: 0 },
    { id: 'out', z: 'flow', type: 'mqtt out', broker: 'broker', qos: '1', wires: [], x: 0, y: 0 },
    ...devices,
  ];
}
