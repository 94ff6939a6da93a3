import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../../src/core/clock.ts';
import { MINUTE } from '../../../src/core/duration.ts';
import type { MapSettings } from '../settings.ts';
import type { Lane } from '../wire/bus.ts';
import type { Fault } from '../wire/client.ts';
import { checkIdentity } from './identity.ts';
import type { IdentityCheck } from './point-settings.ts';
import type { Read } from './replies.ts';
import { findModel, type Model } from './sunspec-chain.ts';
import type { SunspecKind } from './sunspec-models.ts';
import type { Unit } from './unit-access.ts';

/** A device that restarts or is replaced between two polls shows no outage. */
const TRUST_MS = 10 * MINUTE;

/** Decides whether what answers is the device that the settings describe, before it is believed or written to. */
export class Admission {
  /** Where a SunSpec device was last found to keep its points. It is the same object for as long as that holds. */
  model: Model | undefined;
  readonly #identity: [string, IdentityCheck][];
  readonly #settings: [string, IdentityCheck][];
  readonly #sunspec: SunspecKind | undefined;
  readonly #hasChecks: boolean;
  readonly #unit: Unit;
  readonly #clock: Clock;
  readonly #pending = new Map<Lane, Promise<Fault | undefined>>();
  #trustedUntil = -Infinity;

  constructor({ identity, sunspec }: MapSettings, unit: Unit, clock: Clock) {
    this.#identity = Object.entries(identity).filter(([, { setting }]) => !setting);
    this.#settings = Object.entries(identity).filter(([, { setting }]) => setting);
    this.#sunspec = sunspec;
    this.#hasChecks = Object.keys(identity).length > 0 || sunspec !== undefined;
    this.#unit = unit;
    this.#clock = clock;
  }

  /** Whether `check` has anything to ask. */
  isDue(): boolean {
    return this.#settings.length > 0 || (this.#hasChecks && this.#hasLapsed());
  }

  /** Whether there has been an outage since the last check that passed. */
  isRevoked(): boolean {
    return this.#hasChecks && this.#trustedUntil === -Infinity;
  }

  /** Resolves to what stands in the way, if anything does. Polls that start together share one check. */
  check(lane: Lane): Promise<Fault | undefined> {
    const pending =
      this.#pending.get(lane) ?? this.#ask(this.#unit.reader(lane)).finally(() => this.#pending.delete(lane));
    this.#pending.set(lane, pending);
    return pending;
  }

  /** What answers after an outage may be another device. */
  revoke(): void {
    this.#trustedUntil = -Infinity;
  }

  #hasLapsed(): boolean {
    return this.#clock.now().mono >= this.#trustedUntil;
  }

  async #ask(read: Read): Promise<Fault | undefined> {
    if (this.#hasLapsed()) {
      const obstacle = (await checkIdentity(this.#identity, read)) ?? (await this.#locate(read));
      if (obstacle) return obstacle;
      this.#trustedUntil = this.#clock.now().mono + TRUST_MS;
    }
    const obstacle = await checkIdentity(this.#settings, read);
    if (obstacle && obstacle.reason !== 'refused') this.revoke();
    return obstacle;
  }

  async #locate(read: Read): Promise<Fault | undefined> {
    if (this.#sunspec === undefined) return undefined;
    const found = await findModel(this.#sunspec, read);
    if ('reason' in found) return found;
    if (!isDeepStrictEqual(found, this.model)) this.model = found;
    return undefined;
  }
}
