import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../core/errors.ts';

/** A key that names a file, as that file's text. Paths start at `dir`. */
export function fileContents(dir: string): z.ZodType<string, string> {
  return z.string().transform((file, context) => {
    try {
      return readFileSync(resolve(dir, file), 'utf8');
    } catch (error) {
      context.addIssue(`cannot be read: ${messageOf(error)}`);
      return z.NEVER;
    }
  });
}
