import { z } from 'zod';
import { InvalidInput, messageOf } from '../../src/core/errors.ts';
import { durationWithin } from '../../src/core/schema.ts';
import { MAX_CASE_MB, readCase } from '../../src/grid/network/matpower.ts';
import { rowIndex } from '../../src/grid/network/network.ts';
import { readUsersFile } from '../../src/host/read-file.ts';

/** It solves on the main thread. */
const MAX_BUSES = 500;

export const feederSettings = z
  .strictObject({
    case: z.string().min(1).describe('a MATPOWER file of up to 500 buses'),
    every: durationWithin('100ms', '1h').prefault('1s').describe('the period of polls'),
    breakers: z
      .array(z.int())
      .default([])
      .describe(
        'rows of the branches that trip; the last before a fault opens, or else the first switch from the source',
      ),
    daily_swing: z
      .number()
      .min(0)
      .max(0.9)
      .default(0)
      .describe("the share by which loads at 06:00 UTC are under the case's, which hold at 18:00"),
  })
  .transform(({ case: name, breakers, ...rest }, context) => {
    let key = 'case';
    try {
      const network = readCase({ name, bytes: readUsersFile(name, MAX_CASE_MB) });
      if (network.buses.length > MAX_BUSES) throw new Error(`the simulator takes at most ${MAX_BUSES} buses`);
      key = 'breakers';
      return { ...rest, network, breakers: breakers.map((row) => rowIndex(row, network.branches, 'branch')) };
    } catch (error) {
      context.addIssue({
        code: 'custom',
        path: [key],
        message: error instanceof InvalidInput ? error.message : `${name}: ${messageOf(error)}`,
      });
      return z.NEVER;
    }
  });

export type FeederSettings = z.output<typeof feederSettings>;
