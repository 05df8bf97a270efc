import { type Approval, approvalsNeeded, approvalsThatHold, type ItemRequest } from '@belay/engine';
import { isJsonList, isJsonObject, type Json, type JsonObject, jsonEquals } from '@belay/workflow-model';
import { z } from 'zod';
import { CaseFailure } from './case-failure.ts';

const personSchema = z.object({ by: z.string().min(1), roles: z.array(z.string()).default([]) });

/** Several people's answers to one approval, which a case writes as `{people: [{by, roles, approved}]}`. */
export class CaseApproval {
  readonly #key: string;
  readonly #people: { by: string; roles: string[]; output: JsonObject }[];
  #rules: NonNullable<ItemRequest['rules']>;
  #approvals: readonly Approval[];
  #arguments: Json | undefined;

  static of(request: ItemRequest, { key, value }: { key: string; value: Json }): CaseApproval | undefined {
    const people = request.kind === 'approval' && isJsonObject(value) ? value.people : undefined;
    return isJsonList(people) && people.length > 0 ? new CaseApproval(request, key, people) : undefined;
  }

  private constructor({ rules, approvers, carried = [], data }: ItemRequest, key: string, people: readonly Json[]) {
    this.#key = key;
    this.#rules = rules ?? (approvers ? [{ approvers }] : []);
    this.#approvals = carried;
    this.#arguments = isJsonObject(data) ? data.arguments : undefined;
    this.#people = people.map((written) => {
      const person = personSchema.safeParse(written).data;
      if (!person || !isJsonObject(written))
        throw this.#failure('Each of "people" needs a name as "by", and may have a list of "roles".');
      const { by: _by, roles: _roles, ...output } = written;
      return { ...person, output };
    });
  }

  get outputs(): JsonObject[] {
    return this.#people.map(({ output }) => output);
  }

  raise({ rules = [] }: ItemRequest): void {
    this.#rules = rules;
  }

  /** The next person's answer, if any is left. */
  next(at: number, requester: string | undefined) {
    const person = this.#people.shift();
    if (!person) return undefined;
    const { by, roles, output } = person;
    const own: Approval = { by, roles, at, ...(by === requester && { isRequester: true }) };
    if (approvalsThatHold(this.#rules, [own]).length === 0) {
      const isExcluded = own.isRequester && this.#rules.some(({ excludeRequester }) => excludeRequester);
      const reason = isExcluded
        ? 'They asked for the run.'
        : 'Neither their name nor their "roles" are among its approvers.';
      throw this.#failure(`${by} may not answer this work item. ${reason}`);
    }
    if (output.approved !== true) return { by, output, approvals: this.#approvals };
    if (output.arguments !== undefined && !jsonEquals(output.arguments, this.#arguments)) {
      this.#arguments = output.arguments;
      this.#approvals = [];
    }
    if (this.#approvals.some((given) => given.by === by)) throw this.#failure(`${by} has approved this already.`);
    const approvals = [...this.#approvals, own];
    this.#approvals = approvals;
    return {
      by,
      output,
      approvals,
      ...(approvalsNeeded(this.#rules, approvals) > 0 && ({ staysOpen: true } as const)),
    };
  }

  #failure(message: string): CaseFailure {
    return new CaseFailure(['answers', this.#key], message);
  }
}

/** An answer that names no people stands for the whole decision, so it comes with all the approvals that are asked for. */
export function enoughApprovals({ rules }: ItemRequest, by: string, at: number): { approvals?: Approval[] } {
  if (!rules) return {};
  const roles = rules.flatMap(({ approvers = [] }) => approvers);
  const length = approvalsNeeded(rules, []);
  return { approvals: Array.from({ length }, (_, index) => ({ by: index ? `${by} ${index + 1}` : by, roles, at })) };
}
