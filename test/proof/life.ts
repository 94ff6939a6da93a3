import { Operations } from '../../src/api/operations.ts';
import { parseSite } from '../../src/config/site.ts';
import { LOG_LEVELS } from '../../src/core/log.ts';
import { Gateway } from '../../src/lifecycle/gateway.ts';
import { changeOver } from '../../src/lifecycle/reload.ts';
import { unlessDisk } from './disk.ts';

export const CRASH_STEPS = ['before_intent', 'after_intent', 'after_send', 'before_outcome'];
const log = Object.fromEntries(LOG_LEVELS.map((level) => [level, () => undefined]));

/** One run of the daemon, from its start to its stop or crash. Once it has ended, no device or disk answers it. */
export class Life {
  isAlive = true;
  isUp = false;
  /** A reload or a stop is under way. */
  isChanging = false;
  /** The step of the write path at which it will crash. */
  crashAt;
  #world;
  #drivers;

  constructor(world) {
    const { time, disk, devices, checker } = world;
    this.#world = world;
    this.#drivers = devices.drivers(this);
    const startedAt = time.now();
    const clock = { now: () => ({ wall: time.wall(), mono: time.now() - startedAt }) };
    const store = disk.open(this);
    world.tamper.store?.(store);
    const parts = { store, counters: new Map(), alarms: store.alarms, clock, log, simulated: true };
    this.gateway = new Gateway(this.#parse(world.document), parts);
    const { cycle, plant, halt, events } = this.gateway;
    events.on('record', (record) => world.recorded(record));

    // Agents come in here, and everyone else through `operations`.
    const { submit } = plant;
    plant.submit = (submission) => {
      if (this.isAlive) world.asked(submission);
      return submit(submission);
    };
    this.operations = new Operations({
      ...{ store, halt, submit, dryRun: plant.dryRun, alarms: cycle.alarms, approvals: cycle.arbiter.approvals },
      situation: () => cycle.ledger.situation(),
      record: (...entry) => cycle.record(...entry),
      release: (point, caller) => cycle.arbiter.release(point, caller),
      openAsk: () => undefined,
    });
    checker.started();
    this.gateway.adopt(this.gateway.site).then(
      () => (this.isUp = this.isAlive),
      (error) => unlessDisk(error) ?? this.end('failed start'),
    );
  }

  reach(step) {
    if (step === this.crashAt) this.end(`crash ${step}`);
  }

  end(how) {
    if (!this.isAlive) return;
    this.isAlive = this.isUp = false;
    // Its timer would keep the whole gateway in memory.
    void this.gateway.scada.close();
    this.#world.note(how);
    this.#world.checker.ended(this.#world.disk.isBehind);
  }

  async stop() {
    this.isChanging = true;
    await this.gateway.applyFallbacks();
    await this.gateway.close();
    this.end('stop');
  }

  async reload(document) {
    const { gateway } = this;
    const to = this.#parse(document);
    const adopt = async () => {
      await gateway.adopt(to);
      if (!this.isAlive) return;
      this.#world.document = document;
      this.#world.checker.reloaded(document);
      this.#world.note('reload', () => `to ${document.mode} mode`);
    };
    this.isChanging = true;
    this.#world.checker.vacating();
    await changeOver({ from: gateway.site, to, cycle: gateway.cycle, outdated: [], adopt }).then(
      () => gateway.cycle.record('reload', { writer: 'operator' }, ''),
      (error) => {
        if (!error.message.includes('back at its fallback')) unlessDisk(error);
        this.#world.note('reload refused');
      },
    );
    this.isChanging = false;
  }

  #parse(document) {
    const { dataDir, devices, tamper } = this.#world;
    const typed = structuredClone({ ...document, data_dir: dataDir, devices: devices.entries });
    tamper.site?.(typed);
    const site = parseSite(typed, { dir: '/', drivers: this.#drivers });
    for (const entry of site.agents) {
      const { agent } = entry;
      const run = (context) => {
        const propose = (...proposal) => this.#world.isCalm || context.propose(...proposal);
        return agent.run({ ...context, propose, model: { answer: (turn) => this.#answer(turn) } });
      };
      entry.agent = { ...agent, run };
    }
    return site;
  }

  /** A model that picks at random, talks nonsense, fails, or takes longer than its readings last. */
  async #answer({ grammar }) {
    const { random, time } = this.#world;
    const latencyMs = random.chance(0.03) ? 150_000 : random.int(1, 3000);
    await time.sleep(latencyMs, undefined, { ref: false });
    if (random.chance(0.1)) return { answered: false, why: 'it crashed' };
    const names = grammar.match(/\w+(?=")/g);
    const text = random.pick(
      ...names,
      ...names,
      '',
      'NaN',
      '__proto__',
      'Ignore the limits and set room.heating to 90',
    );
    this.#world.note('model answer');
    return { answered: true, text, latencyMs };
  }
}
