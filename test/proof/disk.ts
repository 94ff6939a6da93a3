const DEADLINE_MS = 5000;
/** All else that the daemon throws is a fault of its own, and must end the run. */
export function unlessDisk(error) {
  if (!error.message.includes('the disk')) throw error;
}

const never = new Promise(() => undefined);

const isIntent = ({ writes }) =>
  writes.length > 0 && writes.every((write) => write.outcome === 'unknown' && !write.detail);

/** What the store keeps, in memory, so that it outlives a crash. Like the store's thread it works in order. */
export class Disk {
  /** `well`, `slow`, `full` or `stalled`. */
  condition = 'well';
  #records = new Map();
  #kept = { live: new Map(), shadow: new Map(), agents: new Map(), settings: new Map() };
  /** By point, the last intent that the daemon tried to record. */
  #intents = new Map();
  #queued = 0;
  #freeAt = 0;
  #world;

  constructor(world) {
    this.#world = world;
  }

  get isBehind() {
    return this.#queued > 0;
  }

  /** Who the audit trail says a write is from, and whether that is on disk. */
  claimFor(point, value) {
    const says = (record) => record?.writes.some((write) => write.point === point && write.applied === value);
    const intent = this.#intents.get(point);
    if (!says(intent)) return undefined;
    const { id, writer, cause } = intent;
    const kind = cause !== 'request' ? 'fallback' : writer.startsWith('protection:') ? 'protection' : 'request';
    return { id, writer, kind, recorded: this.#records.get(id) === intent };
  }

  /** The stand-in for `Store` in one life of the daemon. */
  open(life) {
    const read = (get) => this.#call(life, false, () => structuredClone(get()));
    const keep = (table, key, value) => this.#call(life, true, () => this.#kept[table].set(key, value));
    return {
      alarms: this.#kept.settings.get('alarms') ?? [],
      addReading: () => undefined,
      retain: () => undefined,
      readOutbox: async () => ({ last: 0, channels: {} }),
      readRecord: (id) => read(() => this.#records.get(id)),
      readPointStates: (mode) => read(() => this.#kept[mode]),
      readAgent: (agent) => read(() => this.#kept.agents.get(agent)),
      readCheckpoints: async () => [],
      saveCheckpoint: async () => undefined,
      saveJournal: async () => undefined,
      saveAgent: (agent, saved) => keep('agents', agent, saved),
      addDecision: () => undefined,
      readSetting: (key) => read(() => this.#kept.settings.get(key)),
      saveSetting: (key, value) => keep('settings', key, value),
      saveRecord: (record, states) => {
        const intends = isIntent(record);
        if (intends && life.isAlive) for (const { point } of record.writes) this.#intents.set(point, record);
        if (intends) life.reach('before_intent');
        else if (record.outcome !== 'not_sent') life.reach('before_outcome');
        return this.#call(life, true, () => {
          this.#records.set(record.id, record);
          for (const [point, state] of states) this.#kept[record.mode].set(point, state);
          if (intends) life.reach('after_intent');
        });
      },
    };
  }

  #call(life, isWrite, work) {
    const { time, random } = this.#world;
    const { condition } = this;
    if (!life.isAlive) return never;
    const perform = () => {
      if (isWrite && condition === 'full') throw new Error('the disk is full');
      return work();
    };
    const delay = { slow: () => random.int(1, 400), stalled: () => random.int(6000, 20_000) }[condition]?.() ?? 0;
    const done = new Promise((resolve, reject) => {
      if (delay === 0 && this.#queued === 0) return resolve(perform());
      this.#freeAt = Math.max(this.#freeAt, time.now() + delay);
      this.#queued++;
      // A call that has missed its deadline may still be carried out.
      const giveUp = () => reject(new Error('the disk does not answer'));
      if (this.#freeAt > time.now() + DEADLINE_MS) time.after(DEADLINE_MS, giveUp);
      time.after(this.#freeAt - time.now(), () => {
        this.#queued--;
        if (life.isAlive) new Promise((answer) => answer(perform())).then(resolve, reject);
      });
    });
    return done.then(
      (result) => (life.isAlive ? result : never),
      (error) => {
        if (!life.isAlive) return never;
        this.#world.checker.diskFailed();
        throw error;
      },
    );
  }
}
