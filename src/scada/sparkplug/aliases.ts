import { crc32 } from 'node:zlib';

/**
 * The numbers that stand for metrics' names. Each is made from its name, so that a command which crosses a reload or a
 * restart cannot land on another point.
 */
export class Aliases {
  readonly #byName = new Map<string, number>();
  readonly #byAlias = new Map<number, string>();

  /** `name` is a point's id, or the name of one of the node's own metrics. */
  of(name: string): number {
    const known = this.#byName.get(name);
    if (known !== undefined) return known;
    // 31 bits, so that a host may keep it in a signed integer.
    let alias = crc32(name) >>> 1;
    while (this.#byAlias.has(alias)) alias = (alias + 1) % 2 ** 31;
    this.#byName.set(name, alias);
    this.#byAlias.set(alias, name);
    return alias;
  }

  nameOf(alias: number): string | undefined {
    return this.#byAlias.get(alias);
  }
}
