/** Mulberry32: small, and the same on every machine. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  function next() {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
  return {
    next,
    chance: (share) => next() < share,
    int: (min, max) => min + Math.floor(next() * (max - min + 1)),
    pick: (...choices) => choices[Math.floor(next() * choices.length)],
    /** One key of a table of weights. */
    weighted(weights) {
      let left = next() * Object.values(weights).reduce((sum, weight) => sum + weight);
      return Object.keys(weights).find((key) => {
        left -= weights[key];
        return left < 0;
      });
    },
  };
}
