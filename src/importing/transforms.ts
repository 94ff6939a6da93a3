import { parseNumber } from '../core/point.ts';
import type { Format } from './formats.ts';
import { BadRow } from './reading.ts';

export type Transform = {
  scale?: number;
  /** The name of the register that scales this one. */
  factor?: { key: 'scale_factor_address' | 'divisor_address'; register: string };
  mod10k?: { lowFirst: boolean };
};

/** A cell under modbus_tk's "Transform". Its numbers are Python's, so `1.000` is one. */
export function readTransform(text: string, { type }: Format): Transform {
  const [, call = '', argument = ''] = /^(\w+) ?\( ?(.*?) ?\)$/.exec(text) ?? [];
  const name = call.toLowerCase();
  const refuse = (why: string): BadRow => new BadRow(`the transform "${text}" ${why}`);

  if (name === 'scale' || name === 'scale_int') {
    const scale = parseNumber(argument);
    if (!scale || !Number.isFinite(scale)) throw refuse('needs a number other than 0, such as 0.1');
    if (name === 'scale_int' && !(Number.isInteger(scale) && type.includes('int')))
      throw refuse(`cuts off the fraction, which a profile cannot do; scale(${argument}) keeps it`);
    return { scale: scale === 1 ? undefined : scale };
  }
  if (name === 'scale_reg') return { factor: { key: 'divisor_address', register: argument } };
  if (name === 'scale_reg_pow_10') return { factor: { key: 'scale_factor_address', register: argument } };
  if (name === 'mod10k' || name === 'mod10k64') {
    const bits = name === 'mod10k' ? 32 : 64;
    if (!type.endsWith(`int${bits}`)) throw refuse(`needs an integer of ${bits} bits`);
    const reversed = /^(t|y|true|yes|1)$/i.test(argument);
    if (!reversed && !/^(f|n|false|no|0|)$/i.test(argument)) throw refuse('takes True or False');
    // VOLTTRON's two functions start from opposite ends.
    return { mod10k: { lowFirst: reversed === (bits === 32) } };
  }
  throw refuse('has no exact equal in a profile');
}
