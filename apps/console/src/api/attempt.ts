/** Runs `work`, and gives undefined if it throws. It is for local storage, which a browser may refuse at any time. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
