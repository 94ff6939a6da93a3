/** Leaves room for a number within a name's 64 characters. */
const MAX_STEM = 56;

/** A name that a site file takes, made from any text, and not yet taken. */
export function freeName(text: string, fallback: string, isTaken: (name: string) => boolean): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [fallback];
  // The end of a topic or a path is what tells it from its neighbours.
  const stem = [...words.join('_')].slice(-MAX_STEM).join('').replace(/^_/, '');
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}_${count}`;
  return name;
}
