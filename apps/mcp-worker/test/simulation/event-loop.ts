import { START } from '../../../../packages/engine/test/world.ts';

/** What the event loop knows of a simulated process. */
export interface Process {
  isDead: boolean;
  /** Its timers, and its input and output, wait until these times. Either may come first after a pause. */
  pausedUntil: { readonly timer: number; readonly io: number };
}

interface Task {
  readonly process: Process;
  readonly kind: 'timer' | 'io';
  readonly run: () => void;
  readonly everyMs?: number;
  at: number;
}

export function newProcess(): Process {
  return { isDead: false, pausedUntil: { timer: 0, io: 0 } };
}

/**
 * One event loop for all the simulated processes, on a clock that jumps to the next task. Vitest's fake timers would not
 * do, because they cannot stop one process's timers while the others' go on.
 *
 * A timer belongs to the process whose task was running when it was set. That is exact, since all the promises that a
 * task settles have run before the next task starts.
 */
export class EventLoop {
  now = START;
  /** All that is not a worker, and so never crashes. */
  readonly outside = newProcess();
  #current = this.outside;
  /** In the order in which they are due. */
  readonly #tasks: Task[] = [];

  /** Nothing is left to happen but what repeats for ever. */
  get isIdle(): boolean {
    return this.#tasks.every(({ process, everyMs }) => process.isDead || everyMs !== undefined);
  }

  /** Input or output that reaches a process after a delay. */
  after(ms: number, process: Process, run: () => void): void {
    this.#add({ process, kind: 'io', run, at: this.now + ms });
  }

  /** Puts this loop in the place of Node's timers and clocks. Returns the function that puts them back. */
  install(): () => void {
    const { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval } = globalThis;
    const [dateNow, performanceNow] = [Date.now, performance.now.bind(performance)];
    const clear = (handle?: { task: Task }) => {
      const place = handle ? this.#tasks.indexOf(handle.task) : -1;
      if (place >= 0) this.#tasks.splice(place, 1);
    };
    Object.assign(globalThis, {
      setTimeout: (run: () => void, ms: number) => this.#setTimer(run, Math.max(ms, 1)),
      setInterval: (run: () => void, ms: number) => this.#setTimer(run, ms, ms),
      setImmediate: (run: () => void) => this.#setTimer(run, 0),
      clearTimeout: clear,
      clearInterval: clear,
    });
    Date.now = () => this.now;
    performance.now = () => this.now - START;
    return () => {
      Object.assign(globalThis, { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval });
      Date.now = dateNow;
      performance.now = performanceNow;
    };
  }

  async runNext(): Promise<void> {
    const task = this.#tasks.shift()!;
    const { process: owner, kind, everyMs } = task;
    if (owner.isDead) return;
    this.now = task.at;
    if (owner.pausedUntil[kind] > this.now) return this.#add(Object.assign(task, { at: owner.pausedUntil[kind] }));
    if (everyMs !== undefined) this.#add(Object.assign(task, { at: this.now + everyMs }));
    this.#current = owner;
    task.run();
    // A tick that is asked for in a microtask comes only when no microtask is left.
    await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
  }

  #setTimer(run: () => void, ms: number, everyMs?: number) {
    const task: Task = { process: this.#current, kind: 'timer', run, everyMs, at: this.now + ms };
    this.#add(task);
    const handle = { task, unref: () => handle };
    return handle;
  }

  #add(task: Task): void {
    this.#tasks.splice(this.#tasks.findLastIndex(({ at }) => at <= task.at) + 1, 0, task);
  }
}
