import {
  BelayError,
  type Block,
  DEEPEST_VALUE,
  type Expression,
  evaluate,
  type Json,
  type JsonObject,
  Meter,
  type Plan,
  type ReferenceRoot,
  type Scope,
  schemaProblems,
  weigh,
} from '@belay/workflow-model';
import type { Command } from './commands.ts';
import type { Signal } from './events.ts';
import { leaveThread } from './leave-thread.ts';
import { returnPermits } from './permits.ts';
import { numberOf } from './plan-index.ts';
import { START_STEP } from './policies/start-step.ts';
import type { ItemEnd } from './records.ts';
import type { Ending, Failure, Frame, Outcome, RunState, Variables } from './state.ts';
import { StateDraft } from './state-draft.ts';

export type FrameSignal = Exclude<
  Extract<Signal, { path: string } | { type: 'worker_lost' | 'event_sent' | 'upgraded' | 'quarantined' | 'released' }>,
  { type: 'item_handed_off' }
>;

/** All that the engine knows about one kind of block. A `BelayError` thrown by a handler fails the frame. */
export interface BlockModule<B extends Block = Block, Progress = object | null> {
  /**
   * The module calls `begin` itself, once it has worked out the step's input. Otherwise the engine calls it, with no
   * input.
   */
  readonly showsInput?: true;
  enter(interpreter: Interpreter, block: B, frame: Frame): void;
  /** Called for a frame that put itself back on the agenda with `interpreter.requeue`. */
  resume?(interpreter: Interpreter, block: B, frame: Frame<Progress>): void;
  childEnded?(interpreter: Interpreter, block: B, frame: Frame<Progress>, child: Frame, outcome: Outcome): void;
  signalled?(interpreter: Interpreter, block: B, frame: Frame<Progress>, signal: FrameSignal): void;
  /** Paths of its live children, in a fixed order. */
  children?(progress: Progress): readonly string[];
  /**
   * Called when the frame is cancelled. Returns true if the frame must stay until something outside has stopped. The
   * module then calls `interpreter.drop` itself.
   */
  windDown?(interpreter: Interpreter, block: B, frame: Frame<Progress>): boolean;
  /** Called before anything else when the frame is cancelled. Returns true if it goes on, with its children. */
  outlive?(interpreter: Interpreter, block: B, frame: Frame<Progress>): boolean;
  /** Called when the frame would fail. Returns true if it stays, to ask a person. */
  holdFailure?(interpreter: Interpreter, block: B, frame: Frame<Progress>, error: Failure): boolean;
  /** The error to record in the history if the frame is cancelled in its present state. */
  cancelError?(block: B, progress: Progress): Failure | null;
  /** The frame is about to be removed with this error. */
  failed?(interpreter: Interpreter, frame: Frame<Progress>, error: Failure): void;
  nodeResult?(block: B, progress: Progress, id: string): Json | undefined;
  /** What a worker that takes the run over must do for the frame, apart from its timer. */
  outstanding?(block: B, frame: Frame<Progress>, state: RunState): Command | 'in_flight' | undefined;
}

export type BlockModules = Readonly<Record<Block['kind'], BlockModule>>;

/**
 * Runs a plan's frames while one event is handled: it starts them, looks up and sets their variables, ends them and
 * cancels them. `advance` makes a new one for each event, and passes it to the block modules.
 */
export class Interpreter extends StateDraft {
  /** Counts the work of expressions. `advance` replaces it for each frame that it moves on. */
  meter = new Meter();
  readonly #modules: BlockModules;

  constructor(modules: BlockModules, plan: Plan, state: RunState, now: number) {
    super(plan, state, now);
    this.#modules = modules;
  }

  /**
   * Starts a frame for a block. It is entered later, from the agenda, so that a long chain of blocks does not grow the
   * stack.
   */
  spawn(block: Block, place: Pick<Frame, 'path' | 'parent' | 'slot' | 'locals' | 'writes'>): void {
    this.addFrame({ ...place, block: numberOf(this.plan, block), progress: null });
  }

  addFrame(frame: Frame<null>): void {
    this.state.frames = this.state.frames.set(frame.path, frame);
    this.requeue(frame);
  }

  requeue(frame: Frame): void {
    this.state.agenda = this.state.agenda.push(frame.path);
  }

  dispatch(frame: Frame, handle: (module: BlockModule, block: Block) => void): void {
    const block = this.blockOf(frame);
    try {
      handle(this.#modules[block.kind], block);
    } catch (error) {
      if (!(error instanceof BelayError)) throw error;
      this.fail(frame, error.code, error.message);
    }
    this.recordWarnings();
  }

  scope(frame: Frame, result?: Json): Scope {
    return {
      now: this.now,
      maxTextLength: this.state.limits.valueBytes,
      meter: this.meter,
      lookup: (root) => (root.kind === 'result' ? result : this.#lookup(frame, root)),
      variables: () => visibleVariables([...this.selfAndAncestors(frame)], this.state.variables),
      warn: (message) => this.warn(frame, message),
    };
  }

  /**
   * Evaluates an expression. If the history shows the frame's block, the value is stored, so its size is added to the
   * run's total.
   */
  compute(frame: Frame, expression: Expression, limit = this.state.limits.valueBytes): Json {
    if (this.blockOf(frame).step === undefined) return this.bounded(frame, expression);
    const value = this.bounded(frame, expression, limit);
    this.state.bytes += weigh(value);
    return value;
  }

  /**
   * Evaluates an expression whose value is not stored, such as a conversation so far. Its size is checked but not added
   * to the run's total. It may hold many results, so the default limit is that of a whole run.
   */
  bounded(frame: Frame, expression: Expression, limit = this.state.limits.runBytes): Json {
    const value = evaluate(expression, this.scope(frame));
    const bytes = weigh(value);
    if (bytes > limit) {
      const excess = Number.isFinite(bytes)
        ? `${limit} bytes (limits.${limit === this.state.limits.valueBytes ? 'result_size' : 'run_size'})`
        : `${DEEPEST_VALUE} levels of nesting`;
      throw new BelayError('limit_exceeded', `A value grew past ${excess}.`);
    }
    return value;
  }

  assign(frame: Frame, name: string, value: Json): void {
    for (const holder of this.selfAndAncestors(frame)) {
      if (holder.locals?.has(name)) return this.update(holder, { locals: holder.locals.set(name, value) });
      if (holder.writes) return this.update(holder, { writes: holder.writes.set(name, value) });
    }
    this.state.variables = this.state.variables.set(name, value);
  }

  succeed(frame: Frame, value: Json): void {
    const { output, outputSchema } = this.blockOf(frame);
    const problems = outputSchema ? schemaProblems(outputSchema, value, 'result', this.plan) : [];
    if (problems.length > 0) {
      // The step did its work, so what it gave stays in the history.
      const failure = this.#failure(
        frame,
        'invalid_output',
        `The result does not fit the step's schema: ${problems.join('; ')}.`,
      );
      return this.settle(frame, { ok: false, failure }, value);
    }
    if (output !== undefined) this.assign(frame, output, value);
    this.settle(frame, { ok: true, value });
  }

  fail(frame: Frame, code: string, message: string, outcome?: 'unknown'): void {
    this.settle(frame, { ok: false, failure: { ...this.#failure(frame, code, message), ...(outcome && { outcome }) } });
  }

  /** Ends the frame, cancels what is left inside it, and tells its parent. */
  settle(frame: Frame, outcome: Outcome, refused: Json = null): void {
    const ended = this.state.frames.get(frame.path);
    if (!ended) return;
    const output = outcome.ok ? outcome.value : refused;
    const error = outcome.ok || 'label' in outcome.failure ? null : outcome.failure;
    const status = error ? 'failed' : 'completed';
    const block = this.blockOf(ended);
    if (error && ended.progress && this.#modules[block.kind].holdFailure?.(this, block, ended, error)) return;
    this.#cancelChildren(ended);
    this.begin(ended, null);
    this.drop(ended, { status, output, error });
    const parent = this.parentOf(ended);
    if (parent) this.dispatch(parent, (module, outer) => module.childEnded?.(this, outer, parent, ended, outcome));
    else if (ended.role === 'start' && !error && !this.state.ending)
      this.spawn(this.plan.root, { path: '', parent: null, slot: 0 });
    else if (ended.path === '' || ended.role === 'start') this.end({ status, output: error ? null : output, error });
  }

  /** Removes the frame and records how it ended, without telling its parent. */
  drop(frame: Frame, { status, output, error }: Ending): void {
    this.recordWarnings();
    this.closeItem(frame, 'cancelled');
    const stored = this.state.frames.get(frame.path) ?? frame;
    const { usage, reused, reconciled, eventNumber } = stored;
    if (error && stored.progress) this.#modules[this.blockOf(frame).kind].failed?.(this, stored, error);
    this.record(frame, {
      type: 'step_ended',
      status,
      output,
      error,
      ...(usage && { usage }),
      ...(reused && { reused }),
      ...(reconciled && { reconciled }),
      ...(eventNumber !== undefined && { eventNumber }),
    });
    returnPermits(this, frame);
    if (stored.thread) leaveThread(this, frame.path, stored.thread, status === 'completed');
    this.remove(frame);
  }

  override closeItem(frame: Frame, status: ItemEnd, by: string | null = null): void {
    super.closeItem(frame, status, by);
    this.cancelHandoff(frame);
  }

  cancelHandoff(frame: Frame): void {
    const handoff = this.state.frames.get(frame.path)?.handoff;
    if (handoff?.path === undefined) return;
    this.update(frame, { handoff: { ...handoff, path: undefined, answer: undefined } });
    this.#cancel(handoff.path);
  }

  /** Cancels a frame whose parent goes on. The parent is not told. */
  cancel(path: string): void {
    this.#cancel(path);
  }

  /** Decides the run's result, unless that is decided already, and cancels all that is under way. */
  end(ending: Ending): void {
    if (this.state.ending) return;
    this.state.ending = ending;
    this.#cancel('');
    this.#cancel(START_STEP);
  }

  /**
   * Completes the run from an `end` block. The frame and its ancestors are recorded as completed, and all other frames
   * are cancelled.
   */
  complete(frame: Frame, output: Json): void {
    this.state.ending = { status: 'completed', output, error: null };
    for (const [depth, holder] of [...this.selfAndAncestors(frame)].entries()) {
      this.#cancelChildren(holder);
      this.drop(holder, { status: 'completed', output: depth === 0 ? output : null, error: null });
    }
  }

  /** Fails the frame, each frame around it and the run. No error handler is asked. */
  failRun(frame: Frame, code: string, message: string, outcome?: 'unknown'): void {
    const error = { ...this.#failure(frame, code, message), ...(outcome && { outcome }) };
    this.state.ending = { status: 'failed', output: null, error };
    for (const holder of Array.from(this.selfAndAncestors(frame))) {
      this.#cancelChildren(holder);
      this.drop(holder, this.state.ending);
    }
  }

  endWithFailure(error: Failure): void {
    this.end({ status: 'failed', output: null, error });
  }

  #failure(frame: Frame, code: string, message: string): Failure {
    let step: string | null = null;
    for (const holder of this.selfAndAncestors(frame))
      step ??= this.blockOf(holder).step ?? this.blockOf(holder).blame ?? null;
    return { code, message, step };
  }

  #cancel(path: string): void {
    const frame = this.state.frames.get(path);
    if (!frame) return;
    const block = this.blockOf(frame);
    const module = this.#modules[block.kind];
    if (frame.progress && module.outlive?.(this, block, frame)) {
      if (this.state.frames.has(path)) this.update(frame, { parent: null });
      return;
    }
    this.#cancelChildren(frame);
    if (frame.progress && module.windDown?.(this, block, frame)) return this.update(frame, { parent: null });
    const error = frame.progress && module.cancelError?.(block, frame.progress);
    this.drop(frame, { status: 'cancelled', output: null, error: error ?? null });
  }

  #cancelChildren(frame: Frame): void {
    if (frame.progress === null) return;
    for (const path of this.#modules[this.blockOf(frame).kind].children?.(frame.progress) ?? []) this.#cancel(path);
  }

  #lookup(frame: Frame, root: Exclude<ReferenceRoot, { kind: 'result' }>): Json | undefined {
    if (root.kind === 'input') return this.state.input;
    if (root.kind === 'launch') return this.state.launch;
    for (const holder of this.selfAndAncestors(frame)) {
      const value = root.kind === 'node' ? this.#nodeResult(holder, root.id) : ownVariable(holder, root.name);
      if (value !== undefined) return value;
    }
    return root.kind === 'variable' ? this.state.variables.get(root.name) : undefined;
  }

  #nodeResult(holder: Frame, id: string): Json | undefined {
    const block = this.blockOf(holder);
    return holder.progress ? this.#modules[block.kind].nodeResult?.(block, holder.progress, id) : undefined;
  }
}

function ownVariable(frame: Frame, name: string): Json | undefined {
  return frame.locals?.has(name) ? frame.locals.get(name) : frame.writes?.get(name);
}

/**
 * The variables that a frame can see, given that frame and its ancestors. Names are sorted, because a persistent map's
 * order depends on how it was built.
 */
function visibleVariables(selfAndAncestors: readonly Frame[], outermost: Variables): JsonObject {
  const layers = [outermost, ...selfAndAncestors.toReversed().flatMap((frame) => [frame.writes, frame.locals])];
  const visible = new Map(layers.flatMap((layer) => [...(layer ?? [])]));
  return Object.fromEntries([...visible].toSorted(([a], [b]) => (a < b ? -1 : 1)));
}
