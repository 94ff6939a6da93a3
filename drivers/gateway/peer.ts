import { z } from 'zod';
import { type Instant, isoTime } from '../../src/core/clock.ts';
import type { Delivery, Device, DeviceContext, DeviceStats, Permit } from '../../src/core/driver.ts';
import { type FleetReport, type FleetRequest, fleetReportSchema } from '../../src/core/fleet.ts';
import { excerpt, tryParse } from '../../src/core/parse.ts';
import { formatValue, sameValue } from '../../src/core/point.ts';
import type { Reading } from '../../src/core/sample.ts';
import { CONNECTING, type Exchange, type Fault } from './exchange.ts';
import { type Settings, topicOf } from './settings.ts';

/** A site drops its cap after this many periods with no poll. */
const LEASE_POLLS = 5;
const POINTS = ['demand', 'shed', 'flexible', 'cost', 'cap'];

const refusalSchema = z.object({ error: z.string() });
const replySchema = z.object({ result: fleetReportSchema, simulated: z.boolean().optional() });

/**
 * One site. Only a write places or changes its cap. Polls feed the site's watchdog on that cap, so that it lasts as
 * long as the gate's lease does, and ends by itself when this daemon dies.
 */
export function openPeer(settings: Settings, context: DeviceContext, exchange: Exchange): Device {
  const { id, clock, log, listener } = context;
  const leaseMs = LEASE_POLLS * settings.every;
  const lease = `${leaseMs}ms`;
  const stats: DeviceStats = { errors: 0 };
  const line = exchange.open(topicOf(settings, id), () => void poll());
  let keptKw: number | undefined;
  let isClosed = false;
  let isKnownSimulated = false;

  async function ask(request: FleetRequest): Promise<FleetReport | Fault> {
    const sent = clock.now();
    const answer = await line.ask({ expires: isoTime(sent.wall + leaseMs), ...request }, settings.timeout);
    const report = 'reply' in answer ? reportIn(answer.reply) : answer;
    if ('fault' in report) stats.errors++;
    else stats.latencyMs = clock.now().mono - sent.mono;
    return report;
  }

  function reportIn(reply: unknown): FleetReport | Fault {
    const refusal = refusalSchema.safeParse(reply).data;
    if (refusal) return { fault: 'refused', cause: `the site refuses: ${excerpt(refusal.error, 300)}` };
    const read = tryParse(replySchema, reply);
    if ('fault' in read) return { fault: 'garbled', cause: `its reply is not a report: ${read.fault}` };
    const { data } = read;
    if (data.simulated && !isKnownSimulated) log.info(`${id}: this site is simulated`, { device: id });
    isKnownSimulated = data.simulated === true;
    return data.result;
  }

  function readingOf(report: FleetReport, at: Instant): Reading {
    const { demand_kw: demand, shed_kw: shed, flexible_kw: flexible, cost_per_kwh: cost, cap_kw } = report;
    const reading: Reading = { at, values: { cost, cap: cap_kw ?? settings.max_kw } };
    for (const [name, value] of Object.entries({ demand, shed, flexible })) {
      if (value === null) reading.bad = { ...reading.bad, [name]: 'invalid' };
      else reading.values[name] = value;
    }
    return reading;
  }

  async function poll(): Promise<void> {
    // The line asks for a poll as soon as it knows.
    if (line.problem() === CONNECTING) return;
    const at = clock.now();
    const report = await ask({ action: 'report', keep_kw: keptKw, for: lease });
    if (isClosed) return;
    if ('fault' in report) {
      listener.down(report.cause);
      listener.reading({ at, values: {}, bad: Object.fromEntries(POINTS.map((name) => [name, report.fault])) });
    } else {
      listener.up();
      listener.reading(readingOf(report, at));
    }
  }

  async function write({ name, value, objection }: Permit): Promise<Delivery> {
    if (name !== 'cap' || typeof value !== 'number' || !(value > 0 && value <= settings.max_kw)) {
      return { outcome: 'not_sent', detail: `${id} takes only a cap above 0 and up to ${settings.max_kw} kW` };
    }
    const kw = value < settings.max_kw ? value : undefined;
    // A release that cannot leave still ends the cap, since nothing renews it any more.
    if (kw === undefined) keptKw = undefined;
    const detail = line.problem() ?? objection();
    if (detail !== undefined) return { outcome: 'not_sent', detail };

    const before = keptKw;
    keptKw = kw;
    const report = await ask(kw === undefined ? { action: 'release' } : { action: 'cap', kw, for: lease });
    if ('fault' in report) {
      if (report.fault !== 'refused') return { outcome: 'unknown', detail: report.cause };
      keptKw = before;
      return { outcome: 'failed', detail: report.cause };
    }
    // Stamped now, since a poll that left later may have been answered before the cap was in force.
    const reading = readingOf(report, clock.now());
    if (!isClosed) listener.reading({ ...reading, readBack: true });
    if (sameValue(reading.values.cap, value)) return { outcome: 'confirmed' };
    return { outcome: 'mismatch', detail: `the site reports ${formatValue(report.cap_kw ?? settings.max_kw, 'kW')}` };
  }

  return {
    polls: [{ everyMs: settings.every, run: poll }],
    writer: { write },
    stats: () => ({ ...stats }),
    close() {
      isClosed = true;
      return line.close();
    },
  };
}
