import { existsSync, unlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { appendEntry, followEntries, gateFile, type LedgerEntry } from '../entries.ts';
import { listing, TOOL_LIST, type ToolListing } from './tool-list.ts';

interface CallParams {
  readonly name: string;
  readonly arguments?: Record<string, unknown>;
  readonly _meta?: { readonly progressToken?: string | number; readonly [key: string]: unknown };
}

const LONGEST_FREEZE_MS = 120_000;

const QUESTION = {
  message: 'What is your name?',
  requestedSchema: { type: 'object' as const, properties: { name: { type: 'string' as const } }, required: ['name'] },
};

/** Ends a request whose call goes on in a later one, as in 2026-07-28. */
export class InputNeeded extends Error {
  readonly question = QUESTION;
}

interface CallContext {
  /** The request goes on with a call that has already started. */
  readonly isResumed?: boolean;
  /** Gives the filled-in form or null, or throws `InputNeeded`. */
  ask(question: typeof QUESTION): Promise<unknown>;
  readonly signal: AbortSignal;
  notify(notification: {
    method: 'notifications/progress';
    params: { progressToken: string | number; progress: number; total: number; message: string };
  }): Promise<void>;
  announceTools(): Promise<void> | void;
}

type ToolResult = {
  content: { type: 'text'; text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
};

/** What the tools do, apart from which SDK serves them. */
export interface Tools {
  readonly list: ToolListing[];
  call(params: CallParams, context: CallContext): Promise<ToolResult>;
}

export function createTools(dir: string): Tools {
  const list = [...TOOL_LIST];
  const readAdded = followEntries(dir);
  const byLabel = new Map<string | null, { key: string | null; value: unknown }[]>();

  /** Read from the file, so that a count goes on where a killed server left it. */
  function callsOf(label: string | null) {
    for (const entry of readAdded()) {
      if (entry.event !== 'started') continue;
      const calls = byLabel.get(entry.label) ?? [];
      calls.push({ key: entry.key, value: entry.arguments.value ?? null });
      byLabel.set(entry.label, calls);
    }
    return byLabel.get(label) ?? [];
  }

  async function answer(call: Omit<LedgerEntry, 'event'>, count: number, context: CallContext): Promise<ToolResult> {
    const { value = null, fail, quietly } = call.arguments;
    if (typeof fail === 'number' && count <= fail) return { ...text(`Failure ${count} of ${fail}`), isError: true };
    switch (call.tool) {
      case 'echo':
        return structured(call.arguments);
      case 'find':
        return structured({ calls: callsOf(textOrNull(call.arguments.of)) });
      case 'ask':
        return structured({ label: call.label, value, answer: await context.ask(QUESTION) });
      case 'crash':
        return process.exit(1);
      case 'reply':
        return Object.assign({ content: [] }, value);
      case 'throw':
        throw new Error(String(value));
      case 'decline':
        return { ...text(String(value)), isError: true };
      case 'large':
        return text('x'.repeat(Number(value)));
      case 'environment':
        return structured({ ...process.env });
      case 'add_tool':
        list.push(listing(String(value), 'Was added while the server ran.'));
        if (!quietly) await context.announceTools();
        return structured({});
      default:
        return structured({ label: call.label, value, count });
    }
  }

  return {
    list,
    async call({ name, arguments: args = {}, _meta }, context) {
      if (name === 'noop') return structured({ value: args.value ?? null });
      if (!list.some((tool) => tool.name === name)) throw new Error(`There is no tool named ${name}`);
      const key = textOrNull(_meta?.['belay/idempotencyKey']);
      const traceparent = textOrNull(_meta?.traceparent) ?? undefined;
      const call = { tool: name, label: textOrNull(args.label), key, traceparent, arguments: args, pid: process.pid };
      if (!context.isResumed) appendEntry(dir, { event: 'started', ...call });
      if (typeof args.freeze === 'string' && takeGate(dir, args.freeze)) {
        appendEntry(dir, { event: 'frozen', ...call });
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LONGEST_FREEZE_MS);
      }
      const count = callsOf(call.label).length;
      let goesOn = false;
      try {
        if (name === 'progress') await reportProgress(_meta?.progressToken, context);
        if (typeof args.hold === 'string') await waitForGate(dir, args.hold, context.signal);
        if (typeof args.delay_ms === 'number') await sleep(args.delay_ms, null, { signal: context.signal });
        return await answer(call, count, context);
      } catch (error) {
        goesOn = error instanceof InputNeeded;
        throw error;
      } finally {
        if (!goesOn) appendEntry(dir, { event: context.signal.aborted ? 'cancelled' : 'finished', ...call });
      }
    },
  };
}

/** True for only one of the processes that try. */
function takeGate(dir: string, gate: string): boolean {
  try {
    unlinkSync(gateFile(dir, gate));
    return true;
  } catch {
    return false;
  }
}

export async function waitForGate(dir: string, gate: string, signal?: AbortSignal): Promise<void> {
  while (!existsSync(gateFile(dir, gate))) await sleep(10, null, { signal });
}

async function reportProgress(progressToken: string | number | undefined, context: CallContext): Promise<void> {
  if (progressToken === undefined) return;
  for (const progress of [1, 2]) {
    const params = { progressToken, progress, total: 2, message: `Step ${progress}` };
    await context.notify({ method: 'notifications/progress', params });
  }
}

function text(content: string): ToolResult {
  return { content: [{ type: 'text', text: content }] };
}

function structured(value: Record<string, unknown>): ToolResult {
  return { ...text(JSON.stringify(value)), structuredContent: value };
}

function textOrNull(value: unknown): string | null {
  return typeof value === 'string' ? value : null;
}
