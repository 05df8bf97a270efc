import { type Base, readDraft, removeDraft, type StoredDraft, writeDraft } from './stored-drafts.ts';

const MOST_UNDONE = 200;
const SAME_GESTURE_MS = 1000;

export interface DraftState extends StoredDraft {
  readonly past: readonly string[];
  readonly future: readonly string[];
  /** False while the browser refuses to store the draft. */
  readonly isKept: boolean;
}

/** The text being edited. The canvas and the source editor both change it, so they share one history. */
export class Draft {
  readonly #slot: string;
  readonly #listeners = new Set<() => void>();
  #state: DraftState;
  #gesture: { readonly name: string | undefined; readonly at: number } | undefined;

  constructor(slot: string, fallback: StoredDraft) {
    this.#slot = slot;
    this.#state = { ...(readDraft(slot) ?? fallback), past: [], future: [], isKept: true };
  }

  readonly get = (): DraftState => this.#state;

  /** Tabs that show one draft follow each other, so that neither stores its text over the other's. */
  readonly subscribe = (listener: () => void): (() => void) => {
    const follow = ({ key }: StorageEvent) => {
      const stored = key === this.#slot && readDraft(key);
      if (stored && stored.source !== this.#state.source) this.#tell({ ...this.#step('other tab'), ...stored });
    };
    this.#listeners.add(listener);
    addEventListener('storage', follow);
    return () => {
      this.#listeners.delete(listener);
      removeEventListener('storage', follow);
    };
  };

  /** Quick changes that name the same gesture, such as typing in one field, are undone together. */
  readonly edit = (source: string, gesture?: string): void => {
    if (source !== this.#state.source) this.#keep({ ...this.#step(gesture), source });
  };

  readonly undo = (): void => {
    const { source, past, future } = this.#state;
    this.#travel(past.at(-1), past.slice(0, -1), [source, ...future]);
  };

  readonly redo = (): void => {
    const { source, past, future } = this.#state;
    this.#travel(future[0], [...past, source], future.slice(1));
  };

  /** Makes this revision the base that the draft's changes are relative to. */
  rebase({ revision, source: saved }: Base, source = this.#state.source): void {
    this.#keep({ ...(source !== this.#state.source && this.#step()), source, base: { revision, source: saved } });
  }

  /** A new workflow has been saved. What was typed in the meantime goes on as the draft under its id. */
  moveTo(slot: string, base: Base): void {
    const { source } = this.#state;
    if (source !== base.source) writeDraft(slot, { source, base });
    removeDraft(this.#slot);
  }

  #step(name?: string): Pick<DraftState, 'past' | 'future'> {
    const { source, past } = this.#state;
    const at = Date.now();
    const goesOn = name !== undefined && this.#gesture?.name === name && at - this.#gesture.at < SAME_GESTURE_MS;
    this.#gesture = { name, at };
    return { past: goesOn ? past : [...past, source].slice(-MOST_UNDONE), future: [] };
  }

  #travel(source: string | undefined, past: readonly string[], future: readonly string[]): void {
    this.#gesture = undefined;
    if (source !== undefined) this.#keep({ source, past, future });
  }

  #keep(change: Partial<DraftState>): void {
    const { source, base } = { ...this.#state, ...change };
    const isSaved = source === base?.source;
    if (isSaved) removeDraft(this.#slot);
    this.#tell({ ...change, isKept: isSaved || writeDraft(this.#slot, { source, base }) });
  }

  #tell(change: Partial<DraftState>): void {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
}
