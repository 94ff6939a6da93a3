/** One object of an IDF. `type` is in lower case; `start` and `end` bound its text, up to and with the semicolon. */
export type IdfObject = { type: string; fields: string[]; start: number; end: number };

/** Editors save IDFs as UTF-8, with or without a byte-order mark, as UTF-16 or in a Windows code page. */
export function decodeIdf(bytes: Buffer): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    text = bytes.toString('latin1');
  }
  return text.replace(/\r\n?/g, '\n');
}

/** Splits the text and judges nothing: EnergyPlus says best what is wrong with a model. */
export function parseIdf(text: string): IdfObject[] {
  const code = text.replace(/!.*/g, (comment) => ' '.repeat(comment.length));
  const objects: IdfObject[] = [];
  let start = 0;
  for (const body of code.split(';').slice(0, -1)) {
    const [type = '', ...fields] = body.split(',').map((field) => field.trim());
    const end = start + body.length + 1;
    objects.push({ type: type.toLowerCase(), fields, start, end });
    start = end;
  }
  return objects;
}

/** The fields of each object of a type. */
export function fieldsOf(objects: IdfObject[], type: string): string[][] {
  return objects.filter((object) => object.type === type.toLowerCase()).map(({ fields }) => fields);
}

/**
 * Puts one object of each given type in place of all that the model has, and takes out the types that are `unwanted`.
 * Every other line keeps its number, so that EnergyPlus's messages point into the user's own file.
 */
export function replaceObjects(text: string, replacements: Record<string, string[]>, unwanted?: RegExp): string {
  const types = new Set(Object.keys(replacements).map((type) => type.toLowerCase()));
  let edited = Object.entries(replacements)
    .map(([type, fields]) => `${[type, ...fields].join(',')}; `)
    .join('');
  let kept = 0;
  for (const { start, end } of parseIdf(text).filter(({ type }) => types.has(type) || unwanted?.test(type))) {
    edited += text.slice(kept, start) + text.slice(start, end).replace(/[^\n]/g, '');
    kept = end;
  }
  return edited + text.slice(kept);
}
