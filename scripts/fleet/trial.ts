// Simulated buildings through one night: a fleet cap, the death of a site halfway, and then the orchestrator's.
import { startBuilding } from '../../drivers/building/building.ts';
import { ThermalModel } from '../../drivers/building/thermal-model.ts';
import type { Status } from '../../src/api/views.ts';
import { mean, sum } from '../../src/core/arithmetic.ts';
import { type Clock, isoTime } from '../../src/core/clock.ts';
import { HOUR, MINUTE } from '../../src/core/duration.ts';
import { hubFile, type Member, memberFile } from './site-files.ts';

export const START = Date.parse('2027-01-04T19:00:00Z');
const QUARTER_MS = 15 * MINUTE;
const WARM_UP_MS = HOUR;
const TOLERANCE = 0.05;
/** Sites have this many quarter hours to follow a cap that came with no notice. */
const SETTLING_QUARTERS = 1;
/** With no cap, the agent moves a setpoint by a step or two from run to run. */
const WANDER_K = 0.25;
/** Five missed polls, and a little. */
const LAPSE_MS = 7 * MINUTE;
/** A site's `recovery` is an hour, and three while its meter is above what it showed before the cap. */
const RETURN_MS = 3.5 * HOUR;

export type Gateway = {
  status(): Promise<Status>;
  capFleet(kw: number): Promise<unknown>;
  kill(): Promise<unknown>;
};

/** How daemons are run, and how their time passes. */
export type Rig = {
  brokerUrl: string;
  clock: Clock;
  isLockstep: boolean;
  start(id: string, siteFile: string): Promise<Gateway>;
  /** `moveWorld` is called once the clock has moved. */
  passMinute(moveWorld: () => void): Promise<void>;
};

/** Means of the buildings' true power, the dead site's included. `freeKw` is that of twins that get no cap. */
export type Quarter = { time: string; kw: number; freeKw: number; capped: string[] };

export type Outcome = {
  capKw: number;
  quarters: Quarter[];
  killed: string;
  /** From the orchestrator's death, until no site has a cap, and until every setpoint is back. */
  lapsedMs: number | undefined;
  returnedMs: number | undefined;
  failures: string[];
};

type Site = Member & { gateway: Gateway };

/** `capShare` is the cap, as a share of what the fleet drew in the half hour before. It lasts `length` quarter hours. */
export type Plan = { sizes: number[]; capShare: number; length: number };

export async function runTrial(rig: Rig, plan: Plan): Promise<Outcome> {
  const members: Member[] = [];
  try {
    for (const [index, size] of plan.sizes.entries()) {
      const building = await startBuilding(rig.clock, rig.isLockstep);
      members.push({ id: `site-${index + 1}`, size, cost: 1 + (index % 3), building });
    }
    const sites = await Promise.all(
      members.map(async (one) => ({ ...one, gateway: await rig.start(one.id, memberFile(one, rig.brokerUrl)) })),
    );
    const hub = await rig.start(
      'hub',
      hubFile(
        members.map(({ id }) => id),
        rig.brokerUrl,
      ),
    );
    return await play(rig, sites, hub, plan);
  } finally {
    for (const { building } of members) building.close();
  }
}

async function play(rig: Rig, sites: Site[], hub: Gateway, { capShare, length }: Plan): Promise<Outcome> {
  const now = (): number => rig.clock.now().wall;
  const alive = new Set(sites);
  const fleetKw = (models: ThermalModel[]): number =>
    sum(models.map((model, index) => model.powerKw * (sites[index]?.size ?? 0)));
  const models = sites.map(({ building }) => building.model);
  const passMinute = (): Promise<void> =>
    rig.passMinute(() => {
      for (const { building } of sites) building.update();
    });
  async function capped(): Promise<Site[]> {
    const statuses = await Promise.all([...alive].map(({ gateway }) => gateway.status()));
    return [...alive].filter((_, index) => statuses[index]?.demand.length);
  }

  const before: number[] = [];
  for (const end = now() + WARM_UP_MS; now() < end; ) {
    await passMinute();
    if (now() > end - WARM_UP_MS / 2) before.push(fleetKw(models));
  }
  const twins = models.map((model) => twinOf(model, now()));
  const isShedding = (): boolean =>
    sites.some((site, index) => alive.has(site) && shedK(site.building.model, twins[index] as ThermalModel) > WANDER_K);
  const capKw = Math.round(10 * capShare * mean(before)) / 10;
  await hub.capFleet(capKw);

  const quarters: Quarter[] = [];
  let killed = '';
  for (const began = now(); quarters.length < length; ) {
    const from = began + quarters.length * QUARTER_MS;
    const samples: { kw: number; freeKw: number }[] = [];
    do {
      await passMinute();
      for (const twin of twins) twin.advanceTo(now());
      samples.push({ kw: fleetKw(models), freeKw: fleetKw(twins) });
    } while (now() < from + QUARTER_MS);
    const [kw, freeKw] = [mean(samples.map((one) => one.kw)), mean(samples.map((one) => one.freeKw))];
    const asked = await capped();
    quarters.push({ time: isoTime(from), kw, freeKw, capped: asked.map(({ id }) => id) });
    const [victim] = asked;
    if (quarters.length !== length / 2 || !victim) continue;
    alive.delete(victim);
    killed = victim.id;
    await victim.gateway.kill();
  }

  const wasShedding = isShedding();
  await hub.kill();
  const died = now();
  let [lapsedMs, returnedMs]: (number | undefined)[] = [];
  while (returnedMs === undefined && now() < died + RETURN_MS) {
    await passMinute();
    if (lapsedMs === undefined && (await capped()).length === 0) lapsedMs = now() - died;
    if (lapsedMs !== undefined && !isShedding()) returnedMs = now() - died;
  }

  const failures = [
    ...quarters
      .slice(SETTLING_QUARTERS)
      .flatMap(({ time, kw, freeKw }) => [
        Math.abs(kw / capKw - 1) > TOLERANCE &&
          `${time}: ${kw.toFixed(1)} kW is not within ${100 * TOLERANCE} % of ${capKw} kW`,
        freeKw / capKw - 1 <= TOLERANCE && `${time}: the fleet would have met the cap by itself`,
      ]),
    killed === '' && 'no site had a cap halfway',
    !wasShedding && 'no site was shedding when the orchestrator died',
    !(lapsedMs !== undefined && lapsedMs <= LAPSE_MS) && 'a cap outlasted its lease',
    returnedMs === undefined && 'a site did not return to its setpoints',
  ].filter((failure) => failure !== false);
  return { capKw, quarters, killed, lapsedMs, returnedMs, failures };
}

function twinOf(model: ThermalModel, wall: number): ThermalModel {
  const twin = new ThermalModel(wall);
  Object.assign(twin.rooms, structuredClone(model.rooms));
  return twin;
}

/** The furthest that a setpoint has given way from its twin's, in kelvin. */
function shedK(model: ThermalModel, twin: ThermalModel): number {
  const usual = Object.values(twin.rooms);
  return Math.max(...Object.values(model.rooms).map(({ heating }, index) => (usual[index]?.heating ?? 0) - heating));
}
