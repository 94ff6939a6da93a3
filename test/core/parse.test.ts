import { expect, test } from 'vitest';
import { z } from 'zod';
import { tryParse } from '../../src/core/parse.ts';

const schema = z.strictObject({
  point: z.string().min(1),
  hours: z.int().max(48).optional(),
  side: z.enum(['heating', 'cooling']).optional(),
  from: z.iso.datetime().optional(),
  after: z.string().regex(/^\d+$/).optional(),
  depth: z.union([z.literal('all'), z.number()]).optional(),
  job: z.discriminatedUnion('action', [z.object({ action: z.literal('scan') })]).optional(),
  loads: z.record(z.string().max(3), z.number()).optional(),
  own: z.number('a message of its own').optional(),
});

test.for([
  [{ point: undefined }, 'point: this is required'],
  [{ point: '' }, 'point: it must not be empty'],
  [{ hours: '3' }, 'hours: expected a number, not "3"'],
  [{ hours: 49 }, 'hours: expected at most 48, not 49'],
  [{ huors: 1 }, 'unknown key "huors"; did you mean "hours"?'],
  [{ side: 'Heating' }, 'side: unknown value "Heating"; did you mean "heating"?'],
  [{ side: { toString: 1 } }, 'side: unknown value here; known: heating, cooling'],
  [{ from: 'today' }, 'from: expected a time with its zone, such as "2027-01-04T10:00:00Z"'],
  [{ after: 'x' }, 'after: expected text of the form /^\\d+$/'],
  [{ depth: true }, 'depth: expected "all" or a number'],
  [{ job: {} }, 'job.action: this is required'],
  [{ job: { action: 'scam' } }, 'job.action: unknown value "scam"; did you mean "scan"?'],
  [{ loads: { north: 1 } }, 'loads.north: expected at most 3 characters'],
  [{ own: null }, 'own: a message of its own'],
])("a program's bad input is refused in the site file's words: %j", ([keys, fault]) => {
  expect(tryParse(schema, { point: 'a', ...keys })).toEqual({ fault });
});
