import type { z } from 'zod';
import { type Demand, shiftsAt } from '../building/demand.ts';
import { hundredths } from '../core/arithmetic.ts';
import { HOUR, MINUTE } from '../core/duration.ts';
import { Failure } from '../core/errors.ts';
import type { FleetReport, fleetRequestSchema } from '../core/fleet.ts';
import { pastEvents } from '../tools/demand.ts';
import type { SiteView } from '../tools/site-view.ts';
import type { Delivered } from './delivered.ts';
import type { DemandDesk } from './desk.ts';
import { flexibility } from './flexibility.ts';
import { standingOf } from './standing.ts';

/** A shorter mean would pass the swings of a site's own plant on to every site's share. */
const MEAN_MS = 10 * MINUTE;
const USUAL_MS = 15 * MINUTE;
/** Reading past events back takes weeks of history. */
const RECALL_EVERY_MS = HOUR;

type Parts = {
  desk: DemandDesk;
  site: SiteView;
  /** How far the energy agents have got with shedding, from 0 to 1. */
  depth(): number;
};

/** A site's side of a fleet: it tells an orchestrator what it draws and could shed, and takes its leased cap. */
export class FleetMember {
  readonly #parts: Parts;
  /** What the meter showed when nothing was last being shed. */
  #usualKw: number | undefined;
  #recalled: { at: number; events: Promise<Delivered[]> } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async receive(request: z.output<typeof fleetRequestSchema>): Promise<FleetReport> {
    const { desk } = this.#parts;
    if (request.action === 'report') {
      desk.lease.renew(request.keep_kw, request.for);
    } else if (request.action === 'release') {
      await desk.endLease();
    } else {
      const obstacle = this.#obstacle(desk.view());
      if (obstacle) throw new Failure(obstacle);
      await desk.takeLease(request.kw, request.for);
    }
    return this.#report(desk.view());
  }

  #obstacle(demand: Demand): string | undefined {
    const isBlind = demand.meanKw(0) === undefined;
    const blind = isBlind ? 'a cap needs a fresh reading of "demand.meter"' : undefined;
    return demand.obstacle() ?? this.#parts.desk.lease.refusal() ?? blind;
  }

  async #report(demand: Demand): Promise<FleetReport> {
    const { desk, site } = this.#parts;
    const [kw, depth] = [demand.meanKw(MEAN_MS), this.#parts.depth()];
    if (depth === 0) this.#usualKw = demand.meanKw(USUAL_MS) ?? this.#usualKw;
    const standing = await standingOf(site, demand, shiftsAt(demand.rules, depth));
    const obstacle = this.#obstacle(demand);
    const offer = flexibility({ ...standing, obstacle, events: await this.#events(demand) });
    const powers =
      kw === undefined
        ? { demand_kw: null, shed_kw: null, flexible_kw: null }
        : {
            demand_kw: hundredths(kw),
            // One that will take no cap cannot be asked to go on shedding.
            shed_kw: obstacle || depth === 0 ? 0 : hundredths(Math.max(0, (this.#usualKw ?? kw) - kw)),
            flexible_kw: offer.kw,
          };
    return { ...powers, cost_per_kwh: demand.costPerKwh, cap_kw: desk.lease.request()?.capKw ?? null };
  }

  #events(demand: Demand): Promise<Delivered[]> {
    const { site } = this.#parts;
    const { mono } = site.now();
    if (!this.#recalled || mono - this.#recalled.at > RECALL_EVERY_MS) {
      // With no history to read, the rule of thumb is still an offer.
      this.#recalled = { at: mono, events: pastEvents(site, demand).catch(() => []) };
    }
    return this.#recalled.events;
  }
}
