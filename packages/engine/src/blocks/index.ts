import type { BlockModules } from '../interpreter.ts';
import { call } from './call.ts';
import { each } from './each.ts';
import { end } from './end.ts';
import { event } from './event.ts';
import { flow } from './flow.ts';
import { graph } from './graph.ts';
import { set } from './set.ts';
import { thread } from './thread.ts';
import { wait } from './wait.ts';

export const BLOCKS: BlockModules = { flow, graph, each, call, wait, event, thread, set, end };
