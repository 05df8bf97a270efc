import type { RunStatus } from '@belay/engine';
import type {
  AgentListing,
  AuditEntry,
  CreatedKey,
  DuplicateReceipt,
  Execution,
  Grant,
  GrantKey,
  Key,
  KeyRequest,
  LaunchedRun,
  Login,
  Logout,
  PolicyCheck,
  PolicyList,
  PolicyQuestion,
  PublishedWorkflow,
  QuarantineStatus,
  Revision,
  Run,
  RunSummary,
  RunTest,
  RunUpdate,
  RunWorkflow,
  Server,
  Step,
  Thread,
  ThreadSummary,
  ToolDescription,
  Toolset,
  Workflow,
  WorkflowSummary,
  WorkItem,
} from '@belay/runtime';
import type { Diagnostic, Findings, Json } from '@belay/workflow-model';
import { type FollowOptions, followRun } from './follow-run.ts';
import { type ClientOptions, type RequestOptions, segment, Transport } from './transport.ts';

export type WorkflowChoice = { workflow_id: string } | { workflow: Json } | { source: string };

export interface WaitOptions extends RequestOptions {
  /** Seconds to wait for the run to end or to wait for someone. */
  readonly wait?: number | undefined;
}

export interface ReadOptions extends WaitOptions {
  /** With false the run's `steps` is empty. */
  readonly steps?: boolean | undefined;
}

export interface TrustOptions extends RequestOptions {
  /** Counts the document as one of the operator's files. Only for the first admin key. */
  readonly trusted?: boolean | undefined;
}

export interface RevisionOptions extends RequestOptions {
  /** Makes the change only if the workflow is still at this revision. */
  readonly ifRevision?: number | undefined;
}

export type RetryChoice = {
  /** A step's id or path. Naming it confirms that its call is made again. */
  readonly from_step?: string | undefined;
  readonly revision?: number | 'latest' | undefined;
  /** A mended document, as text. */
  readonly source?: string | undefined;
};

/** The reply to a duplicate has only `id`, `status` and `duplicate` if this key may not read the first run. */
export type Launched = LaunchedRun | (DuplicateReceipt & Partial<LaunchedRun>);

export type RunQuery = {
  readonly workflow_id?: string | undefined;
  readonly status?: readonly RunStatus[] | undefined;
  /** Each is `name:value`, and a run must have them all. */
  readonly label?: string | readonly string[] | undefined;
  readonly created_after?: string | undefined;
  readonly created_before?: string | undefined;
  /** The size of each page. The iterator goes on to the next by itself. */
  readonly limit?: number | undefined;
};

export type WorkItemQuery = {
  readonly run_id?: string | undefined;
  readonly status?: WorkItem['status'] | 'all' | undefined;
  readonly limit?: number | undefined;
};

export type AuditQuery = Pick<RunQuery, 'created_after' | 'created_before' | 'limit'> & {
  readonly actor?: string | undefined;
  readonly action?: string | undefined;
  readonly target?: string | undefined;
  readonly run_id?: string | undefined;
  /** Other names for `created_after` and `created_before`. */
  readonly since?: string | undefined;
  readonly until?: string | undefined;
};

/** What a key without the `read` scope gets back when it cancels a run or answers it. */
export type RunReceipt = Pick<Run, 'id' | 'status'>;
export type WorkItemReceipt = Pick<WorkItem, 'id' | 'run_id' | 'status'>;

export interface Sample {
  readonly name: string;
  readonly description: string | null;
  readonly file: string;
}

export type CurrentKey = Pick<Key, 'name' | 'namespace' | 'scopes' | 'roles'> & { readonly is_first_admin: boolean };

const ifMatch = (revision: number | undefined) => ({
  'if-match': revision === undefined ? undefined : `"${revision}"`,
});

/** Lists are async iterators that fetch page after page. Refusals are thrown as `ApiError`. */
export function createClient(options: ClientOptions) {
  const http = new Transport(options);
  const samples = (kind: string) => ({
    list: () => http.json<Sample[]>('GET', `/workflows/${kind}`),
    get: async (file: string) => http.json<Json>('GET', `/workflows/${kind}/${segment(file)}`),
  });
  return {
    runs: {
      launch: (
        launch: WorkflowChoice & {
          input?: Json | undefined;
          job?: string | undefined;
          labels?: Readonly<Record<string, string>> | undefined;
        },
        { wait, steps, trusted, ...call }: ReadOptions & TrustOptions = {},
      ) => http.json<Launched>('POST', '/runs', { ...call, query: { wait, steps, trusted }, json: launch }),
      list: ({ status, label = [], ...query }: RunQuery = {}) =>
        http.list<RunSummary>('/runs', {
          query: { ...query, status: status?.join(',') },
          repeated: [label].flat().map((text) => ['label', text]),
        }),
      get: async (id: string, { wait, steps, ...call }: ReadOptions = {}) =>
        http.json<Run>('GET', `/runs/${segment(id)}`, { ...call, query: { wait, steps } }),
      steps: (id: string) => http.list<Step>(`/runs/${segment(id)}/steps`, { query: { limit: 1000 } }),
      test: async (id: string) => http.json<RunTest>('GET', `/runs/${segment(id)}/test`),
      workflow: async (id: string) => http.json<RunWorkflow>('GET', `/runs/${segment(id)}/workflow`),
      follow: (id: string, following?: FollowOptions): AsyncGenerator<RunUpdate> => followRun(http, id, following),
      /** With `compensate: false`, nothing more is undone. */
      cancel: async (id: string, { compensate, ...call }: RequestOptions & { readonly compensate?: boolean } = {}) =>
        http.json<Run | RunReceipt>('POST', `/runs/${segment(id)}/cancel`, {
          ...call,
          json: compensate === false ? { compensate } : undefined,
        }),
      retry: async (id: string, choice: RetryChoice = {}, { trusted, ...call }: TrustOptions = {}) =>
        http.json<Run | RunReceipt>('POST', `/runs/${segment(id)}/retry`, {
          ...call,
          query: { trusted },
          json: choice,
        }),
    },
    events: {
      /** Sends an event to the runs that wait for it, now or later. */
      send: (
        event: { name: string; key?: string | number | undefined; data?: Json | undefined },
        call?: RequestOptions,
      ) => http.json<{ id: string }>('POST', '/events', { ...call, json: event }),
    },
    audit: {
      list: (query: AuditQuery = {}) => http.list<AuditEntry>('/audit', { query }),
      /** The bytes of every entry that matches, as JSON lines. The stream fails if the export is cut short. */
      export: async (
        query: Omit<AuditQuery, 'limit'> = {},
        call?: RequestOptions,
      ): Promise<ReadableStream<Uint8Array>> =>
        (await http.send('GET', '/audit/export', { ...call, query })).body ?? new Blob([]).stream(),
    },
    quarantine: {
      status: () => http.json<QuarantineStatus>('GET', '/quarantine'),
      /** Starts a quarantine. Call it when the database has been restored to an earlier state. */
      start: (call?: RequestOptions) => http.json<QuarantineStatus>('POST', '/quarantine', call),
      release: (which: { run_ids: readonly string[] } | { all: true }, call?: RequestOptions) =>
        http.json<{ released: number }>('POST', '/quarantine/release', { ...call, json: which }),
    },
    chats: {
      /** Gives the chat's run, which takes each message as the answer to a work item. */
      start: (
        chat: WorkflowChoice & { model?: string | undefined; strict?: boolean | undefined },
        call?: RequestOptions,
      ) => http.json<Launched>('POST', '/chats', { ...call, json: chat }),
    },
    workItems: {
      list: (query: WorkItemQuery = {}) => http.list<WorkItem>('/work-items', { query }),
      get: async (id: string) => http.json<WorkItem>('GET', `/work-items/${segment(id)}`),
      complete: async (id: string, output: Json, call?: RequestOptions) =>
        http.json<WorkItem | WorkItemReceipt>('POST', `/work-items/${segment(id)}/complete`, {
          ...call,
          json: { output },
        }),
      /** As `complete`, but an approval counts only if the arguments are still those that `item` shows. */
      answer: async (item: Pick<WorkItem, 'id' | 'kind' | 'version'>, output: Json, call?: RequestOptions) =>
        http.json<WorkItem | WorkItemReceipt>('POST', `/work-items/${segment(item.id)}/complete`, {
          ...call,
          json: { output: item.kind === 'approval' ? Object.assign({ version: item.version }, output) : output },
        }),
      handOff: async (id: string, handoff: { to: string; skill?: string | undefined }, call?: RequestOptions) =>
        http.json<WorkItem | WorkItemReceipt>('POST', `/work-items/${segment(id)}/handoff`, { ...call, json: handoff }),
    },
    workflows: {
      create: (source: string, { trusted, ...call }: TrustOptions = {}) =>
        http.json<PublishedWorkflow>('POST', '/workflows', { ...call, query: { trusted }, text: source }),
      put: async (id: string, source: string, { trusted, ifRevision, ...call }: TrustOptions & RevisionOptions = {}) =>
        http.json<PublishedWorkflow>('PUT', `/workflows/${segment(id)}`, {
          ...call,
          query: { trusted },
          headers: ifMatch(ifRevision),
          text: source,
        }),
      list: () => http.list<WorkflowSummary>('/workflows'),
      get: async (id: string, revision?: number) =>
        http.json<Workflow>(
          'GET',
          `/workflows/${segment(id)}${revision === undefined ? '' : `/revisions/${revision}`}`,
        ),
      revisions: (id: string) => http.list<Revision>(`/workflows/${segment(id)}/revisions`),
      delete: async (id: string, { ifRevision, ...call }: RevisionOptions = {}) => {
        await http.send('DELETE', `/workflows/${segment(id)}`, { ...call, headers: ifMatch(ifRevision) });
      },
      validate: (source: string, { trusted, strict, ...call }: TrustOptions & { strict?: boolean | undefined } = {}) =>
        http.json<Findings & { valid: boolean; advice?: readonly Diagnostic[] }>('POST', '/workflows/validate', {
          ...call,
          query: { trusted, strict },
          text: source,
        }),
      /** The run's output is `{source, valid, diagnostics}`. */
      generate: (request: { description: string; format?: Workflow['format'] }, call?: RequestOptions) =>
        http.json<Run>('POST', '/workflows/generate', { ...call, json: request }),
      execute: (
        request: WorkflowChoice & { params?: Json | undefined; job?: string | undefined },
        { trusted, ...call }: TrustOptions = {},
      ) => http.json<Execution>('POST', '/workflows/execute', { ...call, query: { trusted }, json: request }),
    },
    examples: samples('examples'),
    templates: samples('templates'),
    policies: {
      list: () => http.json<PolicyList>('GET', '/policies'),
      /** Says what the policies would do to a call, and makes none. */
      check: (body: PolicyQuestion) => http.json<PolicyCheck>('POST', '/policies/check', { json: body }),
    },
    agents: {
      /** The A2A agents that the key may use. `details` adds their roles, and for an admin those that need another role. */
      list: (query: { readonly details?: boolean } = {}) => http.json<AgentListing[]>('GET', '/agents', { query }),
    },
    threads: {
      list: (
        query: {
          readonly workflow_id?: string | undefined;
          readonly name?: string | undefined;
          readonly limit?: number;
        } = {},
      ) => http.list<ThreadSummary>('/threads', { query }),
      /** `limit` and `after` count exchanges. Pass the reply's `next` as `after` for more. */
      get: async (id: string, query: { readonly after?: number; readonly limit?: number } = {}) =>
        http.json<Thread>('GET', `/threads/${segment(id)}`, { query }),
      delete: async (id: string, call?: RequestOptions) => {
        await http.send('DELETE', `/threads/${segment(id)}`, call);
      },
    },
    toolsets: {
      /** Those that the key may use, or for an admin all of the namespace's. `details` asks their servers for the tools. */
      list: (query: { readonly name?: string; readonly details?: boolean } = {}) =>
        http.json<Toolset[]>('GET', '/toolsets', { query }),
    },
    servers: {
      /** `wait` is the seconds that a server has to answer before it is listed as pending. `name` asks only that one. */
      list: ({ wait, name }: Pick<WaitOptions, 'wait'> & { readonly name?: string } = {}) =>
        http.json<Server[]>('GET', '/mcp/servers', { query: { wait, name } }),
      tools: async (server: string) => http.json<ToolDescription[]>('GET', `/mcp/servers/${segment(server)}/tools`),
    },
    oauth: {
      /** The servers that need a consent, and whether it is given: the namespace's, or this key's own. */
      grants: () => http.json<Grant[]>('GET', '/oauth/grants'),
      /** Gives an address to open in a browser. */
      login: (request: { server: string; user?: string | undefined }) =>
        http.json<Login>('POST', '/oauth/logins', { json: request }),
      getLogin: async (id: string) => http.json<Login>('GET', `/oauth/logins/${segment(id)}`),
      logout: async (server: string, query: { readonly user?: string | undefined } = {}) =>
        http.json<Logout>('DELETE', `/oauth/grants/${segment(server)}`, { query }),
      /** These two are for the console. `link` is the last part of a consent's address. */
      describeLink: async (link: string) => http.json<GrantKey>('GET', `/oauth/links/${segment(link)}`),
      followLink: async (link: string) => http.json<{ url: string }>('POST', `/oauth/links/${segment(link)}`),
    },
    keys: {
      rotateSigning: (call?: RequestOptions) => http.json<{ kid: string }>('POST', '/signing-key/rotate', call),
      create: (request: KeyRequest, call?: RequestOptions) =>
        http.json<CreatedKey>('POST', '/keys', { ...call, json: request }),
      list: () => http.list<Key>('/keys'),
      current: () => http.json<CurrentKey>('GET', '/keys/current'),
      revoke: async (id: string, call?: RequestOptions) => {
        await http.send('DELETE', `/keys/${segment(id)}`, call);
      },
    },
  };
}

export type Client = ReturnType<typeof createClient>;
