import { InvalidInput } from '../../core/errors.ts';
import { plural, printable } from '../../core/text.ts';
import { schemaComment } from '../../host/schema-comment.ts';
import { type ImportOptions, importProfile } from '../../importing/profile.ts';
import { profileText } from '../../importing/profile-text.ts';
import { endWithReader, printJson, write } from '../output.ts';

export async function importFile(
  file: string,
  { json, ...options }: ImportOptions & { json?: boolean },
): Promise<void> {
  endWithReader();
  try {
    const imported = await importProfile(file, options);
    const { profile, notes, leftOut } = imported;
    if (json) return printJson({ profile, notes, left_out: leftOut });
    await write(schemaComment('profile') + profileText(imported));
    const count = plural(Object.keys(profile.points).length, 'point');
    for (const line of [
      ...notes.map((note) => `note: ${note}`),
      ...leftOut.map((row) => `left out: ${row}`),
      `Imported ${count}. Check a few of them against the device's own display.`,
    ]) {
      console.error(printable(line));
    }
  } catch (error) {
    if (json && error instanceof InvalidInput) printJson({ errors: error.message.split('\n') });
    throw error;
  }
}
