import type { DocumentPath } from '../../diagnostics/report.ts';
import { quote } from '../../diagnostics/wording.ts';
import { type DocumentLimits, tooManyNodes } from '../../document/limits.ts';
import type { Checking } from '../../shape/check-shape.ts';
import { asList } from '../../shape/coerce.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';

/** The jump target that ends the run. */
export const FINISHED = '__FINISHED__';

/** Steps that may jump to one another: the workflow's own, a loop's body, or the one step of a branch. */
export interface StepList {
  readonly steps: OutlinedStep[];
  readonly owner?: OutlinedStep;
}

export interface OutlinedStep {
  /** A step that is too broken to have an id or a type has empty ones. */
  readonly id: string;
  readonly type: string;
  readonly written: Json;
  readonly path: DocumentPath;
  readonly list: StepList;
  readonly index: number;
  readonly nested: StepList[];
}

/** Where every step is. A jump may go forwards, so this is known before any step is compiled. */
export interface Outline {
  readonly top: StepList;
  readonly all: readonly OutlinedStep[];
  readonly byId: ReadonlyMap<string, OutlinedStep>;
}

/** The key under which a step holds steps, and whether each of those is a list of its own. */
export type Nests = { readonly key: string; readonly apart: boolean };

export function outlineSteps(
  checking: Checking,
  top: JsonObject,
  limits: DocumentLimits,
  types: ReadonlyMap<string, { readonly nests?: Nests }>,
): Outline | undefined {
  const { document, report } = checking;
  const all: OutlinedStep[] = [];

  function wordAt(holder: Json, path: DocumentPath, key: string): string {
    const value = isJsonObject(holder) ? holder[key] : undefined;
    if (typeof value === 'string') return value.trim();
    return value === undefined || typeof value === 'object' ? '' : (document.spelling([...path, key]) ?? String(value));
  }

  function addList(holder: JsonObject, key: string, owner?: OutlinedStep, apart = false): StepList[] {
    const lists: StepList[] = [];
    const at = [...(owner?.path ?? []), key];
    const items = asList(holder[key]);
    if (items.length === 0) {
      const hint = 'Add a step with "id" and "type".';
      report.error(document.locate(at), { code: 'no_steps', message: `${quote(key)} has no steps.`, hint });
    }
    for (const [index, written] of items.entries()) {
      if (all.length > limits.nodes) break;
      const list = (apart ? undefined : lists[0]) ?? { steps: [], owner };
      if (list.steps.length === 0) lists.push(list);
      addStep(written, [...at, index], list);
    }
    return lists;
  }

  function addStep(written: Json, path: DocumentPath, list: StepList): void {
    const [id, type] = [wordAt(written, path, 'id'), wordAt(written, path, 'type').toLowerCase()];
    const step: OutlinedStep = { id, type, written, path, list, index: list.steps.length, nested: [] };
    list.steps.push(step);
    all.push(step);
    const nests = types.get(type)?.nests;
    if (!nests || !isJsonObject(written)) return;
    for (const inner of addList(written, nests.key, step, nests.apart)) step.nested.push(inner);
  }

  const [first = { steps: [] }] = addList(top, 'steps');
  const excess = all[limits.nodes];
  if (excess === undefined) return { top: first, all, byId: indexIds(checking, all) };
  report.error(document.locate(excess.path), tooManyNodes(limits));
  return undefined;
}

function indexIds({ document, report }: Checking, steps: readonly OutlinedStep[]): Map<string, OutlinedStep> {
  const byId = new Map<string, OutlinedStep>();
  for (const step of steps) {
    const first = byId.get(step.id);
    if (step.id === FINISHED) {
      report.error(document.locate([...step.path, 'id']), {
        code: 'reserved_id',
        message: `A step cannot be named ${FINISHED}, because a jump to that name ends the run.`,
        hint: 'Rename the step.',
      });
    } else if (first) {
      const { line } = document.locate([...first.path, 'id']);
      report.error(document.locate([...step.path, 'id']), {
        code: 'duplicate_id',
        message: `Duplicate step id ${quote(step.id)}: it is already used on line ${line}.`,
        hint: 'Give each step an id of its own, inside loops and branches too.',
      });
    } else if (step.id !== '') byId.set(step.id, step);
  }
  return byId;
}
