import { ADMIN_KEY } from '@belay/testkit';
import { Pool } from 'undici';

export interface RunReply {
  readonly id: string;
  readonly status: string;
  readonly output: Readonly<Record<string, { readonly value?: unknown }>>;
  readonly steps: readonly unknown[];
}

/** The load shares the machine with what it measures, so it uses a lighter client than `fetch`. */
export class HttpApi {
  readonly #pool: Pool;

  constructor(url: string, socketPath?: string) {
    this.#pool = new Pool(url, { socketPath });
  }

  async send<Reply = RunReply>(method: 'GET' | 'POST', path: string, body?: unknown): Promise<Reply> {
    const headers = { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json' };
    const response = await this.#pool.request({ method, path, headers, body: JSON.stringify(body) });
    const text = await response.body.text();
    if (response.statusCode >= 300) throw new Error(`${method} ${path} gave ${response.statusCode}: ${text}`);
    const reply: Reply = JSON.parse(text);
    return reply;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
