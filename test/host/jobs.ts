import { InvalidInput } from '../../src/core/errors.ts';
import { job } from '../../src/core/job.ts';

export function twice(value) {
  return 2 * value;
}
export function spin() {
  for (;;);
}
export function refuse() {
  throw new InvalidInput('no');
}
export const [twiceJob, spinJob, refuseJob] = [{ twice }, { spin }, { refuse }].map((own) => job(import.meta.url, own));
