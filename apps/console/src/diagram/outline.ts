import type { Block, CallBlock, FlowBlock, GraphBlock, Plan } from '@belay/workflow-model';
import { fixedEventName } from '@belay/workflow-model';

export type StepKind =
  | 'tool'
  | 'dangerous'
  | 'judgement'
  | 'model'
  | 'agent'
  | 'search'
  | 'workflow'
  | 'person'
  | 'timer'
  | 'event'
  | 'branch'
  | 'set'
  | 'loop'
  | 'parallel'
  | 'fail'
  | 'end';

export interface OutlineNode {
  /** The step's id. */
  readonly id: string;
  readonly kind: StepKind;
  readonly detail: string;
  readonly line: number | undefined;
}

export interface OutlineEdge {
  readonly source: string;
  readonly target: string;
  readonly onError: boolean;
}

export interface Outline {
  readonly nodes: readonly OutlineNode[];
  readonly edges: readonly OutlineEdge[];
}

/** A point in the control flow. Those without a step are left out of the outline. */
interface Point {
  step?: string;
  readonly next: { readonly to: Point; readonly onError?: true }[];
}

/** Stands, among the labels that a step may leave for, for where a `fail` step goes. */
const FAILURE = Symbol('failure');

type Landings = ReadonlyMap<string | typeof FAILURE, Point>;

/**
 * The node that a step is drawn as. A guide has extra steps that ask for a step's arguments and judge its result, and
 * these share that step's node.
 */
export function nodeOfStep(format: Plan['format'], step: string): string {
  return format === 'guide' ? step.replace(/:[a-z_]+$/, '') : step.replace(/(:(undo|settle))?(:probe)?$/, '');
}

/** The steps that an author wrote, and which may follow which. For a guide, `job` leaves the other jobs out. */
export function outlinePlan(plan: Plan, job?: string | null): Outline {
  const nodes = new Map<string, OutlineNode>();
  const points: Point[] = [];
  const point = (): Point => {
    const made = { next: [] };
    points.push(made);
    return made;
  };
  const otherJobs = new Set(job ? plan.jobs?.map(({ id }) => id).filter((id) => id !== job) : []);

  function wire(block: Block, entry: Point, exit: Point, landings: Landings, branches = false): void {
    const { step } = block;
    if (step !== undefined && !(block.kind === 'call' && block.target.kind === 'tool_lookup')) {
      const id = nodeOfStep(plan.format, step);
      entry.step = id;
      if (id === step && !nodes.has(id))
        nodes.set(id, { id, ...describe(block, branches, plan), line: block.position?.line });
    }
    switch (block.kind) {
      case 'flow':
        return wireFlow(block, entry, exit, landings);
      case 'graph':
        return wireGraph(block, entry, exit, landings);
      case 'each': {
        const body = point();
        entry.next.push({ to: body });
        return wire(block.body, body, exit, landings);
      }
      case 'call':
      case 'wait':
      case 'event':
      case 'thread':
      case 'set':
        entry.next.push({ to: exit });
        return;
      case 'end': {
        if (block.outcome.kind === 'leave') entry.next.push({ to: landings.get(block.outcome.label) ?? exit });
        const handler = block.outcome.kind === 'failure' && block.step !== undefined && landings.get(FAILURE);
        if (handler) entry.next.push({ to: handler, onError: true });
        return;
      }
      default:
        return block satisfies never;
    }
  }

  function wireGraph(graph: GraphBlock, entry: Point, exit: Point, landings: Landings): void {
    const parts = graph.nodes.map((node) => ({ node, start: point(), end: point() }));
    const needed = new Set(graph.nodes.flatMap(({ needs }) => needs));
    parts.forEach(({ node, start, end }, index) => {
      wire(node.block, start, end, landings);
      for (const before of node.needs.length > 0 ? node.needs.map((need) => parts[need]?.end) : [entry])
        before?.next.push({ to: start });
      if (!needed.has(index)) end.next.push({ to: exit });
    });
    if (parts.length === 0) entry.next.push({ to: exit });
  }

  function wireFlow(flow: FlowBlock, entry: Point, exit: Point, landings: Landings): void {
    const starts = flow.nodes.map(point);
    const at = (index: number | null) => (index === null ? exit : (starts[index] ?? exit));
    entry.next.push({ to: at(0) });
    flow.nodes.forEach(({ block, next, onError = [], onLeave = [] }, index) => {
      if (flow.id === 'jobs' && otherJobs.has(block.id)) return;
      const end = point();
      const inner = new Map([...landings, ...onLeave.map(({ label, to }) => [label, at(to)] as const)]);
      const handler = onError.find(({ code }) => code === undefined);
      if (handler) inner.set(FAILURE, at(handler.to));
      wire(block, at(index), end, inner, next.length > 1);
      end.next.push(...(next.length > 0 ? next : [{ to: null }]).map(({ to }) => ({ to: at(to) })));
      end.next.push(...onError.map(({ to }) => ({ to: at(to), onError: true as const })));
    });
  }

  wire(plan.root, point(), point(), new Map());
  const edges = new Map<string, OutlineEdge>();
  const isShown = ({ step }: Point) => step !== undefined && nodes.has(step);
  for (const from of points.filter(isShown)) {
    for (const [to, onError] of shownAfter(from, isShown)) {
      const [source = '', target = ''] = [from.step, to.step];
      const key = JSON.stringify([source, target]);
      if (source !== target) edges.set(key, { source, target, onError: onError && edges.get(key)?.onError !== false });
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}

/** The nearest shown points, each with whether only a failure leads there. */
function shownAfter(from: Point, isShown: (point: Point) => boolean): [Point, boolean][] {
  const reached = new Map<Point, boolean>();
  const queue: [Point, boolean][] = [[from, false]];
  for (const [here, failed] of queue) {
    for (const { to, onError = failed } of here.next) {
      if (reached.get(to) === false || reached.get(to) === onError) continue;
      reached.set(to, onError);
      if (!isShown(to)) queue.push([to, onError]);
    }
  }
  return [...reached].filter(([point]) => isShown(point));
}

type Description = Pick<OutlineNode, 'kind' | 'detail'>;

function describe(block: Block, branches: boolean, plan: Plan): Description {
  switch (block.kind) {
    case 'call': {
      const described = describeCall(block, plan);
      return block.options.dangerous ? { kind: 'dangerous', detail: `Dangerous: ${described.detail}` } : described;
    }
    case 'wait':
      if (!block.item) return { kind: 'timer', detail: 'Sleep' };
      return { kind: 'person', detail: block.item.kind === 'approval' ? 'Approval' : 'Question' };
    case 'event':
      return { kind: 'event', detail: `Event: ${fixedEventName(block) ?? 'computed name'}` };
    case 'set':
      return branches ? { kind: 'branch', detail: 'Choose a route' } : { kind: 'set', detail: 'Compute' };
    case 'thread':
      return { kind: 'timer', detail: 'Wait for a thread' };
    case 'each':
      return { kind: 'loop', detail: `For each ${block.as}` };
    case 'graph':
      return { kind: 'parallel', detail: 'In parallel' };
    case 'end':
      if (block.outcome.kind === 'failure') return { kind: 'fail', detail: `Fail: ${block.outcome.code}` };
      return { kind: 'end', detail: 'End' };
    case 'flow': {
      const inner = block.nodes.map((node) => node.block);
      const [first, second] = inner;
      if (first?.kind === 'thread' && second?.kind === 'call' && second.onThread)
        return describe(second, branches, plan);
      if (inner.some((each) => each.kind === 'call' && each.target.kind === 'model' && each.step === block.step))
        return { kind: 'model', detail: 'Agent' };
      if (block.collect !== undefined) return { kind: 'loop', detail: 'Repeat' };
      return { kind: 'branch', detail: inner.some(({ id }) => id.startsWith('check')) ? 'Check' : 'Steps' };
    }
  }
}

function describeCall({ target, step }: CallBlock, { format, toolNames }: Plan): Description {
  switch (target.kind) {
    case 'tool':
      return { kind: 'tool', detail: `${target.server}.${target.tool}` };
    case 'service':
      return { kind: 'tool', detail: `${target.service}.${target.method}` };
    case 'workflow':
      return { kind: 'workflow', detail: `Run ${target.workflow}` };
    case 'a2a':
      return { kind: 'agent', detail: `Ask ${target.agent}` };
    case 'handoff':
      return { kind: 'agent', detail: `Hand off to ${target.agent}` };
    case 'skill':
      return { kind: 'tool', detail: target.skill };
    case 'search':
      return { kind: 'search', detail: 'Search files' };
    case 'model':
    case 'moderation':
      // Whether a person or a model judges is a setting, and the plan holds both ways.
      return format === 'guide' ? { kind: 'judgement', detail: 'Judgement' } : { kind: 'model', detail: 'Model' };
    case 'tool_lookup':
    case 'chosen':
      return { kind: 'tool', detail: toolNames?.find(({ call }) => call?.step === step)?.name ?? 'Call' };
  }
}
