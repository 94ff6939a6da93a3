import { Document, isMap, isScalar, type Pair, Scalar, type YAMLMap } from 'yaml';
import type { Imported } from './profile.ts';

/** One line for each point, under what the file called it. */
export function profileText({ profile, remarks, leftOut }: Imported): string {
  const document = new Document(profile, { aliasDuplicateObjects: false });
  const comment = (lines: string[]): string => lines.map((line) => ` ${line}`).join('\n');
  if (leftOut.length > 0) document.comment = comment(['Left out:', ...leftOut]);
  for (const { key, value } of (document.get('points') as YAMLMap).items as Pair<Scalar<string>>[]) {
    const remark = remarks.get(key.value);
    if (remark) key.commentBefore = comment([remark]);
    if (!isMap(value)) continue;
    value.flow = true;
    // Unquoted, a unit such as "%" or "m3/h, total" is easy to break in an edit.
    const unit = value.get('unit', true);
    if (isScalar(unit) && !/^\p{L}+$/u.test(String(unit.value))) unit.type = Scalar.QUOTE_DOUBLE;
  }
  return document.toString({ lineWidth: 0 });
}
