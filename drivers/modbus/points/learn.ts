import type { Fault, Reply } from '../wire/client.ts';
import type { Layout } from './layout.ts';
import { type Block, headOf, planReads, type ReadLimits } from './plan.ts';
import { isFault, type Read, refusesRange } from './replies.ts';

/** A poll starts no new search after this many requests, so that a device full of holes cannot hold up its bus. */
export const LEARNING_REQUESTS = 40;

export type Answer<Point> = { block: Block<Point>; reply: Reply };

export type Lesson<Point> = {
  /** Reads that the device took, with their data. */
  accepted: Answer<Point>[];
  /** Points that it refused even alone. */
  missing: { point: Point; fault: Fault }[];
  /** Points that are left for the next poll. */
  unsettled: Point[];
  /** What cut the lesson short, if anything but the bound did. */
  fault?: Fault;
};

/**
 * Divides points whose reads were refused into reads that the device takes. A device that refuses a range refuses every
 * range around it, whether for a hole or for its length, so one search finds both and never has to tell them apart.
 */
export async function learn<Point extends Layout>(
  points: Point[],
  limits: ReadLimits,
  read: Read,
  { stopAtMissing = false } = {},
): Promise<Lesson<Point>> {
  const lesson: Lesson<Point> = { accepted: [], missing: [], unsettled: points };
  let requests = 0;
  const counted: Read = (...request) => {
    requests++;
    return read(...request);
  };
  // The whole read comes first again, so that one stray refusal teaches nothing.
  let guess = points.length;
  while (requests < LEARNING_REQUESTS && !(stopAtMissing && lesson.missing.length > 0)) {
    const [block, ...later] = planReads(lesson.unsettled, limits);
    if (block === undefined) break;
    const answer = await longestHead(block, guess, counted);
    const { reply, block: head } = answer;
    if (!isFault(reply)) lesson.accepted.push(answer);
    else if (refusesRange(reply)) lesson.missing.push(...head.points.map((point) => ({ point, fault: reply })));
    else return { ...lesson, fault: reply };
    lesson.unsettled = [...block.points.slice(head.points.length), ...later.flatMap((next) => next.points)];
    // Holes and limits recur, so the next read probably ends where this one did.
    guess = head.points.length < block.points.length ? head.points.length : points.length;
  }
  return lesson;
}

/** The longest start of a block that the device takes; failing that, the refusal of its first point, or another fault. */
async function longestHead<Point extends Layout>(
  block: Block<Point>,
  guess: number,
  read: Read,
): Promise<Answer<Point>> {
  const all = block.points.length;
  let taken: Answer<Point> | undefined;
  let [longestTaken, shortestRefused] = [0, all + 1];
  let length = Math.min(guess, all);
  for (;;) {
    const head = headOf(block, length);
    const answer = { block: head, reply: await read(head.table, head.address, head.count) };
    if (!isFault(answer.reply)) [taken, longestTaken] = [answer, length];
    else if (refusesRange(answer.reply)) shortestRefused = length;
    else return answer;
    if (shortestRefused - longestTaken === 1) return taken ?? answer;
    if (shortestRefused <= all) length = (longestTaken + shortestRefused) >> 1;
    else length = length === guess ? length + 1 : all;
  }
}
