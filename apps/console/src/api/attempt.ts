/** For local storage, which a browser may refuse at any use. Undefined if it does. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
