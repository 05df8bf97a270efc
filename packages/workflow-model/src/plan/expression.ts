import type { Json } from '../values/json.ts';

/** Plans are stored, so an expression is plain data, and `evaluate` gives it its meaning. */
export type Expression =
  | { readonly kind: 'literal'; readonly value: Json }
  | Reference
  /** The time of the event being handled, as ISO 8601 text. */
  | { readonly kind: 'now' }
  /** Every variable in sight, as an object with its names in order. */
  | { readonly kind: 'variables' }
  /** An environment variable. It stays a placeholder until the call is sent. */
  | { readonly kind: 'env'; readonly name: string }
  /** Joins its parts: text goes in bare, and other values as JSON. */
  | { readonly kind: 'text'; readonly parts: readonly Expression[] }
  /** Only plans of version 0.1 hold `apply`, which rounds long numbers and orders times as text. */
  | {
      readonly kind: 'function' | 'apply';
      readonly name: FunctionName;
      readonly arguments: readonly Expression[];
      /** Set for the conditions and transforms of steps. Without it, a field that an item lacks is null. */
      readonly onMissing?: OnMissing;
    }
  /** A CEL expression, as it is written. */
  | {
      readonly kind: 'cel';
      readonly source: string;
      /** What each name that it reads stands for, apart from `now`. */
      readonly names: readonly (readonly [name: string, value: Expression])[];
      /** The declared inputs that it reads. One that was not given is null. */
      readonly inputs?: readonly string[];
      /** The other fields that it reads which are null when absent, each as `name.field`. */
      readonly optionalFields?: readonly string[];
      /** It must give true or false. */
      readonly isCondition?: true;
    }
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'object'; readonly fields: readonly (readonly [key: string, value: Expression])[] };

export interface Reference {
  /** Only plans of version 0.1 hold `reference`, which rounds the long numbers in text that holds JSON. */
  readonly kind: 'path' | 'reference';
  readonly root: ReferenceRoot;
  /** Field names and list indexes. A path may read into text that holds JSON. */
  readonly path: readonly string[];
  /** What happens if the path does not exist. `error` is always a failure, and `null` never one. */
  readonly missing: 'error' | 'null' | OnMissing;
  /** The path's first field may be absent, as an optional input may. The value is then null. */
  readonly isOptional?: true;
}

/** What a step does when an object or a list lacks what is asked of it: fail as `missing_value`, or warn and go on. */
export type OnMissing = 'fail' | 'warn';

export type ReferenceRoot =
  | { readonly kind: 'input' }
  /** The run's `Launch`. */
  | { readonly kind: 'launch' }
  | { readonly kind: 'variable'; readonly name: string }
  /** The result of a finished node of the nearest enclosing `graph` block that has one of this id. */
  | { readonly kind: 'node'; readonly id: string }
  /** In a transition's guard or a flow's `result`: the result of what has just ended. */
  | { readonly kind: 'result' };

/** Stored plans hold these names, so none is ever removed, or given another meaning under the same `kind`. */
export type FunctionName =
  LogicFunction | ComparisonFunction | ListFunction | ObjectFunction | ScreeningFunction | GuideFunction;

export type LogicFunction = 'all' | 'any' | 'not' | 'choose' | 'fail';

export type ComparisonFunction =
  | 'equals'
  | 'greater_than'
  | 'at_least'
  | 'less_than'
  | 'at_most'
  | 'is_one_of'
  | 'contains'
  | 'starts_with'
  | 'ends_with'
  | 'matches'
  | 'exists'
  | 'is_empty';

export type ListFunction =
  | 'as_list'
  | 'split'
  | 'pluck'
  | 'select'
  | 'reject'
  | 'first'
  | 'last'
  | 'flatten'
  | 'compact'
  | 'unique'
  | 'reverse'
  | 'sort'
  | 'sum'
  | 'length'
  | 'only_list'
  | 'some_item_has'
  | 'count';

export type ObjectFunction =
  | 'field'
  | 'keys'
  | 'values'
  | 'pick'
  | 'omit'
  | 'omit_prefixed'
  | 'pick_in_order'
  | 'has_path'
  | 'schema_of_missing'
  | 'merge'
  | 'with_files';

export type ScreeningFunction = 'find_injection' | 'find_personal_data' | 'count_characters';

export type GuideFunction = 'check_order' | 'pick_sections';
