import type { Settings } from '../sequences.ts';

const KEY = 'sparkplug_bdseq';

/** The number that ties a death to its birth. It counts the attempts to connect, across restarts. */
export class BdSeq {
  readonly #settings: Settings;
  #value: number;

  static async open(settings: Settings): Promise<BdSeq> {
    return new BdSeq(settings, ((await settings.readSetting(KEY)) as number | undefined) ?? -1);
  }

  private constructor(settings: Settings, last: number) {
    this.#settings = settings;
    this.#value = last;
  }

  get value(): number {
    return this.#value;
  }

  next(): number {
    this.#value = (this.#value + 1) % 256;
    return this.#value;
  }

  /** Only a broker that has accepted the connection holds a will, so a wrong password wears out no disk. */
  keep(): void {
    // The store reports its own trouble.
    this.#settings.saveSetting(KEY, this.#value).catch(() => undefined);
  }
}
