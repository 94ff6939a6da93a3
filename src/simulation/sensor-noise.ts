import { hash } from 'node:crypto';
import type { Instruments } from '../../drivers/energyplus/driver.ts';

/** Gaussian noise that follows from seed, point and time alone, so that every controller meets the same. */
export function sensorNoise(deviationK: number, seed: number): Instruments['sense'] {
  if (deviationK === 0) return undefined;
  return (celsius, id, wall) => {
    const bytes = hash('sha256', `${seed} ${id} ${wall}`, 'buffer');
    const uniform = (offset: number): number => (bytes.readUInt32BE(offset) + 0.5) / 2 ** 32;
    return celsius + deviationK * Math.sqrt(-2 * Math.log(uniform(0))) * Math.cos(2 * Math.PI * uniform(4));
  };
}
