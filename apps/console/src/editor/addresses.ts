/** A draft is of a registered workflow, or of one that was never saved and has a made-up key. */
export type Subject = { readonly id: string } | { readonly id?: undefined; readonly key: string };

export function addressOf(subject: Subject): string {
  if (subject.id === undefined) return `/workflows/new?draft=${encodeURIComponent(subject.key)}`;
  // `?saved` tells a workflow whose id is "new" from the page for a new workflow.
  return `/workflows/${encodeURIComponent(subject.id)}${subject.id === 'new' ? '?saved' : ''}`;
}

/** `randomUUID` is missing from a page that came over plain HTTP. */
export function newSubject(): Subject & { readonly key: string } {
  return { key: crypto.getRandomValues(new BigUint64Array(1)).join('') };
}
