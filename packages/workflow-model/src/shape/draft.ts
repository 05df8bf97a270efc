import type { DocumentPath } from '../diagnostics/report.ts';
import { isJsonList, isJsonObject, type Json, ownField } from '../values/json.ts';

/** A value under repair. It copies what it changes, since the original is the user's and aliases share its parts. */
export class Draft {
  value: Json;
  readonly #copies = new Set<object>();

  constructor(value: Json) {
    this.value = value;
  }

  get(path: DocumentPath): Json | undefined {
    return path.reduce<Json | undefined>(childOf, this.value);
  }

  /** Undefined removes a key. */
  set(path: DocumentPath, value: Json | undefined): void {
    this.value = this.#replace(this.value, path, value) ?? null;
  }

  #replace(holder: Json | undefined, [head, ...rest]: DocumentPath, value: Json | undefined): Json | undefined {
    if (head === undefined) return value;
    if (typeof holder !== 'object' || holder === null) return holder;
    const copy = this.#copies.has(holder) ? holder : isJsonList(holder) ? [...holder] : { ...holder };
    this.#copies.add(copy);
    const child = this.#replace(childOf(holder, head), rest, value);
    if (child === undefined) Reflect.deleteProperty(copy, head);
    else Object.defineProperty(copy, head, { value: child, enumerable: true, writable: true, configurable: true });
    return copy;
  }
}

function childOf(holder: Json | undefined, segment: string | number): Json | undefined {
  if (isJsonList(holder)) return holder[Number(segment)];
  return isJsonObject(holder) ? ownField(holder, String(segment)) : undefined;
}
