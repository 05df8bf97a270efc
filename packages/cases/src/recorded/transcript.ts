import type { CallOutcome } from '@belay/engine';
import { type CallTarget, type EventAddress, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import type { Visit } from '../run/case-entries.ts';
import { asMock } from './as-mock.ts';

export interface Moment {
  readonly path?: string;
  readonly at: number;
  readonly by?: string;
  /**
   * Names a tool if this is an approval that nobody really gave. The test needs it only if the settings gate that tool.
   */
  readonly forGateOf?: string;
}

export interface Attempt extends Visit {
  value: JsonObject;
  readonly target: CallTarget;
  /** Null if it was never sent. */
  arguments: JsonObject | null;
  ended?: Moment;
  /** The attempt was told to stop, so its later outcome is not recorded. */
  isStopped?: boolean;
}

interface Answer extends Visit {
  readonly value: Json;
  readonly given: Moment;
}

/** All that came to a run from outside, in order and in the terms of a test file. */
export class Transcript {
  attempts: Attempt[] = [];
  answers: Answer[] = [];
  moments: Moment[] = [];
  readonly timeouts: Visit[] = [];
  /** The events that the run took, each with the time at which it did. */
  readonly events: (EventAddress & { readonly data: Json; readonly at: number })[] = [];
  /** Whether a work item was closed with no answer. */
  hasUnanswered = false;

  begin({ path, name }: Visit, target: CallTarget): Attempt {
    const attempt = { path, name, target, arguments: null, value: { pending: true } };
    this.attempts.push(attempt);
    return attempt;
  }

  end(attempt: Attempt, outcome: CallOutcome, at: number): void {
    // A test shortens no conversation, so it has no summaries, and no turns that wait for one.
    if (
      attempt.target.kind === 'model' &&
      outcome.kind === 'result' &&
      isJsonObject(outcome.value) &&
      outcome.value.postponed
    ) {
      this.attempts = this.attempts.filter(({ path }) => path !== attempt.path);
      return this.#forget(this.moments.filter(({ path }) => path === attempt.path));
    }
    attempt.value = asMock(outcome, attempt.target);
    attempt.ended = { path: attempt.path, at };
    this.moments.push(attempt.ended);
  }

  /**
   * Gives the path that something has in a test. Postponed turns have left gaps in the numbers of the rest, and a summary
   * that did not end well stands for the turn that waited for it.
   */
  pathsInTest(): (path: string) => string {
    const paths = new Set(this.attempts.flatMap(({ path, target }) => (target.kind === 'model' ? [path] : [])));
    const byAgent = Map.groupBy(paths, (path) => path.replace(/(?:turn|summary)(?:#\d+)?$/, ''));
    const renamed = new Map<string, string>();
    for (const [agent, turns] of byAgent)
      for (const [index, path] of turns.entries())
        if (path !== agent) renamed.set(path, `${agent}turn${index === 0 ? '' : `#${index + 1}`}`);
    return (path) => renamed.get(path) ?? path;
  }

  answer({ path, name }: Visit, value: Json, when: Omit<Moment, 'path'>): void {
    const given = { path, ...when };
    this.answers.push({ path, name, value, given });
    this.moments.push(given);
  }

  /** Takes back an attempt's end, and all that has happened at its path since. */
  reopen(attempt: Attempt): void {
    const { path, ended } = attempt;
    if (!ended) return;
    attempt.value = { pending: true };
    attempt.ended = undefined;
    const place = this.attempts.indexOf(attempt);
    this.attempts = this.attempts.filter((other, index) => index <= place || other.path !== path);
    this.#forget(this.moments.slice(this.moments.indexOf(ended)).filter((later) => later.path === path));
  }

  /** Drops all that happened at an attempt's path before it. */
  forgetBefore(attempt: Attempt): void {
    const { path } = attempt;
    this.attempts = this.attempts.filter((other) => other === attempt || other.path !== path);
    this.#forget(this.moments.filter((earlier) => earlier.path === path));
  }

  #forget(moments: readonly Moment[]): void {
    const forgotten = new Set(moments);
    this.answers = this.answers.filter(({ given }) => !forgotten.has(given));
    this.moments = this.moments.filter((moment) => !forgotten.has(moment));
  }
}
