export type InTurn = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Each piece of work starts once the one before has settled, whether or not that failed. */
export function takingTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
