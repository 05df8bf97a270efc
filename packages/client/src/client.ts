import type { Run, RunUpdate, WorkItem } from '@belay/runtime';
import type { Findings, Json } from '@belay/workflow-model';
import { followRun } from './follow-run.ts';
import { type ClientOptions, type RequestOptions, Transport } from './transport.ts';

export type Launch = ({ workflow: Json } | { source: string }) & { input?: Json | undefined };

export interface WaitOptions extends RequestOptions {
  /** Seconds to wait for the run to end or to wait for someone. */
  readonly wait?: number | undefined;
}

const segment = encodeURIComponent;

export function createClient(options: ClientOptions) {
  const http = new Transport(options);
  return {
    runs: {
      launch: (launch: Launch, { wait, trusted, ...call }: WaitOptions & { trusted?: boolean | undefined } = {}) =>
        http.json<Run>('POST', '/runs', { ...call, query: { wait, trusted }, json: launch }),
      get: (id: string, { wait, ...call }: WaitOptions = {}) =>
        http.json<Run>('GET', `/runs/${segment(id)}`, { ...call, query: { wait } }),
      follow: (id: string, signal?: AbortSignal): AsyncGenerator<RunUpdate> => followRun(http, id, signal),
      cancel: (id: string, call?: RequestOptions) => http.json<Run>('POST', `/runs/${segment(id)}/cancel`, call),
    },
    workflows: {
      validate: (source: string, { trusted }: { trusted?: boolean | undefined } = {}) =>
        http.json<Findings & { valid: boolean }>('POST', '/workflows/validate', { text: source, query: { trusted } }),
    },
    workItems: {
      list: (query: { run_id?: string | undefined; status?: WorkItem['status'] | 'all' | undefined } = {}) =>
        http.list<WorkItem>('/work-items', { query }),
      get: (id: string) => http.json<WorkItem>('GET', `/work-items/${segment(id)}`),
      complete: (id: string, output: Json, call?: RequestOptions) =>
        http.json<WorkItem>('POST', `/work-items/${segment(id)}/complete`, { ...call, json: { output } }),
    },
  };
}

export type Client = ReturnType<typeof createClient>;
