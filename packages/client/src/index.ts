export type { Run, RunUpdate, Step, WorkItem } from '@belay/runtime';
export { type Client, createClient, type Launch } from './client.ts';
export { ApiError, type ClientOptions, type RequestOptions } from './transport.ts';
