import type { StepType } from '../step-type.ts';
import { agent } from './agent.ts';
import { approval } from './approval.ts';
import { assign } from './assign.ts';
import { a2a, call, fileSearch, mcp, workflow } from './calls.ts';
import { event } from './event.ts';
import { fail } from './fail.ts';
import { guardrail } from './guardrail.ts';
import { halt } from './halt.ts';
import { handoff } from './handoff.ts';
import { loop } from './loop.ts';
import { parallel } from './parallel.ts';
import { router } from './router.ts';
import { sleep } from './sleep.ts';
import { end, start } from './start-end.ts';
import { transform } from './transform.ts';

export const STEP_TYPES: ReadonlyMap<string, StepType> = new Map(
  Object.entries({
    start,
    end,
    assign,
    call,
    mcp,
    router,
    loop,
    parallel,
    approval,
    halt,
    transform,
    workflow,
    file_search: fileSearch,
    sleep,
    agent,
    guardrail,
    handoff,
    a2a,
    fail,
    event,
  }),
);
