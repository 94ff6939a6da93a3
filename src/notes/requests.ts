import { z } from 'zod';

const MAX_CHARACTERS = 300;

export const noteText = z
  .string()
  .transform((text) => text.replace(/\s+/g, ' ').trim())
  .pipe(
    z.string().min(1, 'a note needs some words').max(MAX_CHARACTERS, `a note is at most ${MAX_CHARACTERS} characters`),
  );

/** What may be published to the `note` topic. */
export const noteMessage = z
  .strictObject({ text: noteText.optional(), remove: z.coerce.string().max(100).optional() })
  .refine(
    ({ text, remove }) => (text === undefined) !== (remove === undefined),
    'expected either "text", or "remove" with the id of a note',
  );
