import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';

export interface LedgerEntry {
  /** `started` is the effect. A call that ends with an error has `finished` too. */
  readonly event: 'started' | 'finished' | 'cancelled' | 'frozen';
  readonly tool: string;
  readonly label: string | null;
  /** The idempotency key from the request's `_meta`. */
  readonly key: string | null;
  readonly traceparent?: string | undefined;
  readonly arguments: Readonly<Record<string, unknown>>;
  readonly pid: number;
}

/** One synchronous append, so that it survives a kill and several servers can share the file. */
export function appendEntry(dir: string, entry: LedgerEntry): void {
  appendFileSync(ledgerFile(dir), `${JSON.stringify(entry)}\n`);
}

/** Each call of the returned function gives the entries that were added since the last. */
export function followEntries(dir: string): () => LedgerEntry[] {
  let offset = 0;
  return () => {
    const file = openSync(ledgerFile(dir), 'a+');
    try {
      const added = Buffer.alloc(fstatSync(file).size - offset);
      readSync(file, added, 0, added.length, offset);
      const wholeLines = added.lastIndexOf('\n') + 1;
      offset += wholeLines;
      const lines = added.toString('utf8', 0, wholeLines).split('\n').slice(0, -1);
      const entries: LedgerEntry[] = JSON.parse(`[${lines.join(',')}]`);
      return entries;
    } finally {
      closeSync(file);
    }
  };
}

/** A gate is open once this file exists. */
export function gateFile(dir: string, gate: string): string {
  return join(dir, `gate-${encodeURIComponent(gate)}`);
}

function ledgerFile(dir: string): string {
  return join(dir, 'ledger.jsonl');
}
