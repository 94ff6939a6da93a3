import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Checker } from './checker/checker.ts';
import { Devices, FRESH_MS } from './devices.ts';
import { Disk } from './disk.ts';
import { HAPPENINGS } from './happenings.ts';
import { Life } from './life.ts';
import { seeded } from './random.ts';
import { LONGEST_HOLD_MS, sendRequest } from './requests.ts';
import { SENSORS, siteDocument, VALUES } from './site.ts';
import { quiet, Timeline } from './timeline.ts';

/** A Monday. */
const START = Date.parse('2027-01-04T07:00:00Z');
const PROPOSALS_PER_STORM = 250;
const STORMS = 4;
const WEIGHTS = {
  request: 1000,
  ...Object.fromEntries(Object.entries(HAPPENINGS).map(([name, [weight]]) => [name, weight])),
};

/**
 * Runs one site through storms of requests and faults, each followed by a calm. The seed decides everything.
 * `tamper` plants bugs: `site` edits the document that only the daemon gets, and `store` and `life` see each start.
 */
export async function simulate(seed, { tamper = {}, trace, isEnough = () => false } = {}) {
  const world = new World(seed, tamper, trace);
  const restoreHost = world.time.standInForHost();
  try {
    for (let storm = 1; storm <= STORMS && !world.checker.violations.some(isEnough); storm++) {
      await world.storm(storm * PROPOSALS_PER_STORM);
      await world.calm();
    }
  } finally {
    restoreHost();
    rmSync(world.dataDir, { recursive: true });
  }
  return { counts: world.counts, violations: world.checker.violations };
}

class World {
  counts = { proposals: 0 };
  dataDir = mkdtempSync(join(tmpdir(), 'gridwarden-proof-'));
  time = new Timeline(START);
  devices = new Devices(this);
  disk = new Disk(this);
  /** Requests whose ids may be repeated. */
  recent = [];
  isCalm = false;
  isHalted = false;
  life;
  #turn = 0;
  #mends = [];
  #trace;

  constructor(seed, tamper, trace) {
    Object.assign(this, { seed, tamper, random: seeded(~seed), document: siteDocument(seed, 0) });
    this.#trace = trace;
    this.checker = new Checker(this.document, VALUES, FRESH_MS, this.time, trace && ((line) => this.#tell(line)));
  }

  note(what, detail) {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
    if (this.#trace) this.#tell(`${what} ${detail?.() ?? ''}`);
  }

  /** Faults last a number of turns and not a time, or one long pause would end them all. */
  later(mostTurns, mend) {
    this.#mends.push({ turn: this.#turn + this.random.int(1, mostTurns), mend });
  }

  asked(request) {
    const { writer, writes, holdMs } = request;
    this.note('proposals', () => `${writer} ${JSON.stringify(writes)} for ${holdMs}`);
    this.checker.asked(request);
  }

  recorded({ cause, verdict, findings, writes, writer, reason }) {
    const detail = () => `${writer} ${writes.map(({ point }) => point)} ${findings[0]?.message ?? reason}`;
    if (cause === 'manual_change') this.note('change noticed', detail);
    if (verdict !== 'rejected') return;
    for (const rule of new Set(findings.map((finding) => finding.rule))) this.note(`refused ${rule}`, detail);
  }

  saw(point, value, fate) {
    const claim = this.disk.claimFor(point, value);
    this.note('writes', () => `${point} = ${value} by ${claim?.writer}: ${fate}`);
    for (const what of [`writes by ${claim?.kind}`, `fate ${fate}`]) this.counts[what] = (this.counts[what] ?? 0) + 1;
    if (!claim?.recorded) this.note('writes with no disk');
    return this.checker.wrote(point, value, claim);
  }

  async storm(untilProposals) {
    const { random } = this;
    this.isCalm = false;
    while (this.counts.proposals < untilProposals) {
      await this.#mend(++this.#turn);
      await this.#revive();
      const name = random.weighted(WEIGHTS);
      if (name === 'request') sendRequest(this);
      else {
        this.note(`event ${name}`);
        await HAPPENINGS[name][1](this);
      }
      const pause = random.weighted({ none: 35, moment: 25, seconds: 30, minutes: 9, hours: 1 });
      const mostMs = { none: 0, moment: 50, seconds: 5000, minutes: 300_000, hours: 6 * 3_600_000 }[pause];
      if (mostMs > 0) await this.#pass(random.int(1, mostMs));
    }
  }

  /** Ends every fault, outlasts every lease, and gives the slowest ramp and retry their time. */
  async calm() {
    this.isCalm = true;
    do {
      if (this.life) this.life.crashAt = undefined;
      await this.#mend(Infinity);
      await this.#pass(60_000);
      await this.#revive();
    } while (this.#mends.length > 0 || this.life.isChanging);
    for (const point of Object.keys(SENSORS)) this.devices.move(point, VALUES[point], 'hand');
    for (const ms of [20 * 60_000, LONGEST_HOLD_MS]) await this.#pass(ms);
    for (let round = 0; round < 20; round++) await this.#pass(5 * 60_000);
    const owed = this.life.operations.supervision.alarms().filter(({ id, active }) => active && id.startsWith('owed:'));
    for (const { id, message } of owed) this.note('owed after a calm', () => `${id} ${message}`);
    this.note('calms');
    this.checker.settled(owed.map(({ id }) => id.slice('owed:'.length)));
  }

  async #mend(turn) {
    const due = this.#mends.filter((each) => each.turn <= turn);
    if (due.length > 0) this.#mends = this.#mends.filter((each) => each.turn > turn);
    for (const { mend } of due) await mend();
  }

  async #revive() {
    while (!this.life?.isUp) {
      if (!this.life?.isAlive) {
        if (this.life) await this.time.advance(this.random.pick(100, 2000, 2000, 60_000, 2 * 3_600_000));
        if (this.disk.condition === 'stalled') this.disk.condition = 'well';
        this.life = new Life(this);
        this.tamper.life?.(this.life);
        await quiet();
      }
      await this.#pass(this.random.pick(1, 1000));
    }
  }

  /** Ticks each second while anything is under way, and otherwise leaps, as nothing would change. */
  async #pass(ms) {
    await quiet();
    for (let left = ms, ticks = 0; left > 0; ticks++) {
      const leap = ticks < 30 && !this.life.gateway.cycle.writing.isIdle ? Math.min(left, 1000) : left;
      left -= leap;
      await this.time.advance(leap);
      if (!this.life.isUp) continue;
      this.life.gateway.cycle.poll();
      this.life.gateway.step();
      await quiet();
    }
  }

  #tell(line) {
    this.#trace(`${(this.time.now() / 1000).toFixed(3)} ${line}`);
  }
}
