/** Numbers are set aside on disk this far ahead of their use, so that none is used again after a crash. */
const RESERVE = 100_000;
const KEY = 'scada_seq';

export type Settings = {
  readSetting(key: string): Promise<unknown>;
  saveSetting(key: string, value: unknown): Promise<void>;
};

/** No device has got past `floor`, but for those in `last`, which only a clean stop knows. This is a stored format. */
type Saved = { floor: number; last: [device: string, seq: number][] };

/** Each device's `seq`. It goes on from where a clean stop left it, and jumps ahead after a crash. */
export class Sequences {
  readonly #settings: Settings;
  readonly #floor: number;
  readonly #last: Map<string, number>;
  #highest: number;
  #reserved = 0;
  #saving: Promise<boolean> | undefined;

  static async open(settings: Settings): Promise<Sequences> {
    const saved = (await settings.readSetting(KEY)) as Saved | undefined;
    const sequences = new Sequences(settings, saved ?? { floor: 0, last: [] });
    await sequences.reserve();
    return sequences;
  }

  private constructor(settings: Settings, { floor, last }: Saved) {
    this.#settings = settings;
    this.#floor = floor;
    this.#last = new Map(last);
    this.#highest = last.reduce((most, [, seq]) => Math.max(most, seq), floor);
  }

  /** Null where a failing disk has left no number that is sure to be new. */
  next(device: string): number | null {
    const seq = (this.#last.get(device) ?? this.#floor) + 1;
    if (seq > this.#reserved) return null;
    this.#last.set(device, seq);
    this.#highest = Math.max(this.#highest, seq);
    return seq;
  }

  /** Call it about once a second. */
  async reserve(): Promise<void> {
    if (this.#saving || this.#reserved - this.#highest > RESERVE / 2) return;
    const floor = (Math.ceil(this.#highest / RESERVE) + 1) * RESERVE;
    this.#saving = this.#save({ floor, last: [] });
    if (await this.#saving) this.#reserved = floor;
    this.#saving = undefined;
  }

  async close(): Promise<void> {
    await this.#saving;
    this.#reserved = 0;
    await this.#save({ floor: this.#floor, last: [...this.#last] });
  }

  /** The store reports its own trouble. */
  #save(saved: Saved): Promise<boolean> {
    return this.#settings.saveSetting(KEY, saved).then(
      () => true,
      () => false,
    );
  }
}
