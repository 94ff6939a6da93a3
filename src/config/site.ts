import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { drivers as shippedDrivers } from '../../drivers/index.ts';
import type { AgentEntry, SiteFacts } from '../agents/runtime/agent.ts';
import type { AlarmRule } from '../control/alarms.ts';
import type { Driver } from '../core/driver.ts';
import type { Problem } from '../core/suggest.ts';
import { remoteToolNames } from '../mcp/settings.ts';
import type { Policy } from '../safety/limits.ts';
import type { Scada } from '../scada/site.ts';
import type { WeatherSources } from '../weather/station.ts';
import { checkRights, readAgents } from './agents.ts';
import { readAlarms } from './alarms.ts';
import { type DemandSettings, readDemand } from './demand.ts';
import { type DeviceEntry, readDevices } from './devices.ts';
import { readInterlocks } from './interlocks.ts';
import { keywordWarnings, readLimits } from './limits.ts';
import { socketPath } from './location.ts';
import { readNetworks } from './networks.ts';
import { readProtections, restoreWarnings } from './protections.ts';
import { readScada } from './scada.ts';
import { type SiteDocument, siteSchema } from './schema.ts';
import { checkTeams } from './teams.ts';
import { Problems, validateOrThrow } from './validate.ts';
import { readWeather } from './weather.ts';
import { readWirings } from './wirings.ts';
import { openYaml } from './yaml-file.ts';
import { checkZones } from './zones.ts';

/** `sun_path` in unix(7), less its closing zero. */
const MAX_SOCKET_PATH_BYTES = 107;
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/i;

/** A site file that has passed every check. */
export type Site = Pick<SiteDocument, 'http' | 'log' | 'brokers' | 'models'> & {
  scada?: Scada;
  id: string;
  timezone: string;
  language: SiteDocument['site']['language'];
  dataDir: string;
  history: SiteDocument['history'];
  policy: Policy;
  alarms: Map<string, AlarmRule>;
  devices: Map<string, DeviceEntry>;
  agents: AgentEntry[];
  mcpServers: SiteDocument['mcp_servers'];
  facts: SiteFacts;
  weather: WeatherSources;
  demand: DemandSettings;
  /** What is allowed, and probably not meant. */
  warnings: Problem[];
};

export type LoadedSite = { site: Site; warnings: string[] };

/** Throws `Problems`. Each stage needs those before it, so a fault in one hides the false alarms of the next. */
export function parseSite(content: unknown, options: { dir: string; drivers: Record<string, Driver> }): Site {
  const problems: Problem[] = [];
  const warnings: Problem[] = [];
  const document = validateOrThrow(siteSchema(options.dir), content);
  const { devices, points } = readDevices(document, { ...options, problems, warnings });
  if (problems.length > 0) throw new Problems(problems);

  const { site, mode, data_dir: dataDir, history, http, log, brokers, models } = document;
  const limits = readLimits(document, points, problems);
  const interlocks = readInterlocks(document, { points, limits }, problems);
  const protections = readProtections(document, { points, limits }, interlocks, problems, warnings);
  const alarms = readAlarms(document, points, problems);
  checkZones(document, points, problems);
  const weather = readWeather(document, points, options.dir, problems);
  const demand = readDemand(document, points, problems);
  const scada = readScada(document, { devices, points, limits }, problems);
  const facts = {
    timezone: site.timezone,
    interlocks: interlocks.filter((interlock) => interlock.type === 'gap'),
    zones: new Map(Object.entries(document.zones)),
    schedules: new Map(Object.entries(document.schedules)),
    tariff: document.tariff,
    points,
    models: new Map(Object.entries(models)),
    networks: readNetworks(document.networks, points, options.dir, problems),
  };
  const networks = readWirings(facts.networks, limits, problems);
  const agents = readAgents(document.agents, { facts, points, limits }, problems);
  const remoteTools = remoteToolNames(document.mcp_servers);
  if (problems.length === 0)
    for (const agent of agents) checkRights(agent, { limits, remoteTools }, problems, warnings);
  if (problems.length === 0) checkTeams(agents, points, problems, warnings);
  if (problems.length > 0) throw new Problems(problems);

  warnings.push(...hostWarnings(document), ...restoreWarnings(protections, limits), ...keywordWarnings(limits, points));
  const { timezone, schedules } = facts;
  const policy = { mode, timezone, points, limits, interlocks, networks, protections, schedules };
  return {
    ...site,
    dataDir,
    history,
    http,
    log,
    brokers,
    models,
    scada,
    policy,
    alarms,
    devices,
    agents,
    mcpServers: document.mcp_servers,
    facts,
    weather,
    demand,
    warnings,
  };
}

/** Throws `InvalidInput`, with file and line. The warnings have them too. */
export function loadSite(file: string): LoadedSite {
  const yaml = openYaml(file);
  const site = yaml.interpret((content) => {
    const parsed = parseSite(content, { dir: dirname(resolve(file)), drivers: shippedDrivers });
    const socket = socketPath(parsed.dataDir);
    if (Buffer.byteLength(socket) <= MAX_SOCKET_PATH_BYTES) return parsed;
    const message = `${socket} is longer than the ${MAX_SOCKET_PATH_BYTES} bytes that a socket's path may be`;
    throw new Problems([{ path: ['data_dir'], message }]);
  });
  return { site, warnings: site.warnings.map(yaml.locate) };
}

function* hostWarnings({ http, models }: SiteDocument): Generator<Problem> {
  if (http && !LOOPBACK.test(http.listen.host)) {
    yield { path: ['http', 'listen'], message: 'other machines can read /health and /metrics, with no password' };
    const key = http.api?.isForPeople ? 'dashboard' : 'api';
    if (http.api)
      yield { path: ['http', key], message: 'the token crosses the network unencrypted; put a TLS proxy in front' };
  }
  for (const [name, { file }] of Object.entries(models)) {
    if (file === undefined || existsSync(file)) continue;
    yield {
      path: ['models', name, 'file'],
      message: `${file} does not exist, so agents and "ask" will do without it`,
    };
  }
}
