import { isJsonObject, parseJson } from '@belay/workflow-model';
import { attempt } from '../../api/attempt.ts';
import type { Subject } from '../addresses.ts';

/** The revision that a draft started from. */
export interface Base {
  readonly revision: number;
  readonly source: string;
}

export interface StoredDraft {
  readonly source: string;
  readonly base: Base | null;
}

/** Drafts that local storage refused. They are kept in memory until the page closes. */
const unstored = new Map<string, StoredDraft>();

addEventListener('beforeunload', (event) => unstored.size > 0 && event.preventDefault());

const prefixOf = (namespace: string) => `belay.draft/${encodeURIComponent(namespace)}/`;

export function slotOf(namespace: string, subject: Subject): string {
  return prefixOf(namespace) + (subject.id === undefined ? `new/${subject.key}` : `saved/${subject.id}`);
}

export function readDraft(slot: string): StoredDraft | undefined {
  const stored = parseJson(attempt(() => localStorage.getItem(slot)) ?? '');
  if (unstored.has(slot) || !isJsonObject(stored) || typeof stored.source !== 'string') return unstored.get(slot);
  const { revision, source } = isJsonObject(stored.base) ? stored.base : {};
  const isBased = typeof revision === 'number' && typeof source === 'string';
  return { source: stored.source, base: isBased ? { revision, source } : null };
}

/** False if the browser would not keep it. */
export function writeDraft(slot: string, draft: StoredDraft): boolean {
  unstored.set(slot, draft);
  attempt(() => {
    localStorage.setItem(slot, JSON.stringify(draft));
    unstored.delete(slot);
  });
  return !unstored.has(slot);
}

export function removeDraft(slot: string): void {
  unstored.delete(slot);
  attempt(() => localStorage.removeItem(slot));
}

export function listDrafts(namespace: string): (StoredDraft & { subject: Subject; slot: string })[] {
  const prefix = prefixOf(namespace);
  const slots = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...unstored.keys()]);
  return [...slots].toSorted().flatMap((slot) => {
    const draft = slot.startsWith(prefix) && readDraft(slot);
    const [kind, name = ''] = slot.slice(prefix.length).split('/');
    return draft ? [{ ...draft, slot, subject: kind === 'new' ? { key: name } : { id: name } }] : [];
  });
}
