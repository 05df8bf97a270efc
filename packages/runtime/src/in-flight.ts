/**
 * A map for things that come and go quickly, such as requests. A plain one that lives long keeps them from being freed:
 * V8 links each table that it replaces to the next, and until a full collection that chain holds whatever was ever in it.
 * Here the table holds a box, which is emptied when its entry is deleted.
 */
export class InFlight<Key, Value> {
  readonly #boxes = new Map<Key, { value: Value | undefined }>();

  get size(): number {
    return this.#boxes.size;
  }

  get(key: Key): Value | undefined {
    return this.#boxes.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.#boxes.set(key, { value });
  }

  delete(key: Key): boolean {
    const box = this.#boxes.get(key);
    if (box) box.value = undefined;
    return this.#boxes.delete(key);
  }

  *values(): Generator<Value> {
    for (const { value } of this.#boxes.values()) if (value !== undefined) yield value;
  }
}
