import { faultsIn, NAMES, POINTS } from './load.ts';

type Values = Record<string, number | undefined>;

/** Checks every value that a contender publishes against what its device gave. */
export class Subscriber {
  /** Values that came right, each counted once. */
  values = 0;
  /** Values that came wrong, or not at all though a later poll of their device did. */
  faults = 0;
  /** By `performance.now()`. */
  firstAt: number | undefined;
  /** The number of the newest read that has come, by device. */
  readonly newest = new Map<number, number>();

  hear(topic: string, payload: string): void {
    const device = Number(topic.split('/d').at(-1));
    const message: { values?: Values; fields?: Values } = JSON.parse(payload);
    const values = message.values ?? message.fields ?? {};
    const read = values[NAMES[0] as string];
    const newest = this.newest.get(device);
    // A message with no reading in it shows as a gap, or as a poll that was missed.
    if (read === undefined) return;
    this.firstAt ??= performance.now();
    if (newest !== undefined && read <= newest) return;
    const wrong = faultsIn(device, values);
    this.values += POINTS - wrong;
    this.faults += wrong + (newest === undefined ? 0 : POINTS * (read - newest - 1));
    this.newest.set(device, read);
  }
}
