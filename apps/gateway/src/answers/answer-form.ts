/** The fields and buttons with which each kind of work item is answered, and the answer that a posted form stands for. */
import { parseJsonText } from '@belay/platform';
import { forVersion, type WorkItem } from '@belay/runtime';
import { BelayError, isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';

export interface Field {
  readonly name: string;
  readonly label: string;
  readonly hint: string;
  readonly isRequired: boolean;
  readonly control: 'text' | 'number' | 'choice';
  /** What a choice offers, as pairs of a value and its label. */
  readonly choices?: readonly (readonly [string, string])[];
  readonly read: (text: string) => Json;
}

interface AnswerForm {
  readonly fields: readonly Field[];
  /** Pairs of a value of `decision` and its label. */
  readonly buttons: readonly (readonly [string, string])[];
  readonly read: (posted: URLSearchParams) => Json;
}

const COMMENT = fieldOf('comment', 'Comment', { type: 'string' }, false);
const RESULT = fieldOf(
  'result',
  'Result',
  { description: 'Only for "Use this result": what the call returned.' },
  false,
);

export function answerFormOf(item: WorkItem): AnswerForm {
  if (item.kind === 'input') return inputForm(item.schema);
  const isApproval = item.kind === 'approval';
  const buttons = Object.entries(
    isApproval ? { approve: 'Approve', reject: 'Reject' } : { retry: 'Retry', result: 'Use this result', fail: 'Fail' },
  );
  return {
    fields: isApproval ? [COMMENT] : [RESULT, COMMENT],
    buttons,
    read(posted) {
      const [decision, ...more] = posted.getAll('decision');
      if (decision === undefined || more.length > 0 || !buttons.some(([value]) => value === decision))
        throw unfit(`Choose one of the buttons: ${buttons.map(([, label]) => label).join(', ')}.`);
      const [comment, result] = [valueOf(COMMENT, posted), valueOf(RESULT, posted)];
      if (decision === 'result' && result === undefined)
        throw unfit('Fill in the result. If there was none, write null.');
      if (decision !== 'result' && result !== undefined)
        throw unfit('You filled in a result. Choose "Use this result", or empty that field.');
      return {
        ...decisionOf(item, decision),
        ...(result !== undefined && { result }),
        ...(comment !== undefined && { comment }),
      };
    },
  };
}

/** The answer that a button stands for, on the page or in Slack. */
export function decisionOf(item: WorkItem, button: string): JsonObject {
  return item.kind === 'approval' ? forVersion(item, { approved: button === 'approve' }) : { resolution: button };
}

/** An object's properties get a field each. Any other schema gets one field for the whole answer. */
function inputForm(schema: Json): AnswerForm {
  const buttons = [['answer', 'Send answer']] as const;
  const { type = 'object', properties, required }: JsonObject = isJsonObject(schema) ? schema : {};
  const listed = type === 'object' && isJsonObject(properties) ? Object.entries(properties) : [];
  const needed = isJsonList(required) ? required : [];
  if (listed.length === 0 || !needed.every((name) => listed.some(([known]) => known === name))) {
    const field = fieldOf('answer', 'Answer', schema, true);
    const read = (posted: URLSearchParams) => {
      const value = valueOf(field, posted);
      if (value === undefined) throw unfit('Fill in the answer.');
      return value;
    };
    return { fields: [field], buttons, read };
  }
  const fields = listed.map(([key, part]) => ({
    key,
    ...fieldOf(`field.${encodeURIComponent(key.toWellFormed())}`, key, part, needed.includes(key)),
  }));
  const read = (posted: URLSearchParams) =>
    Object.fromEntries(
      fields.flatMap((field): [string, Json][] => {
        const value = valueOf(field, posted);
        return value === undefined ? [] : [[field.key, value]];
      }),
    );
  return { fields, buttons, read };
}

function fieldOf(name: string, fallbackLabel: string, schema: Json, isRequired: boolean): Field {
  const { title, description, ...rules }: JsonObject = isJsonObject(schema) ? schema : {};
  const label = typeof title === 'string' ? title : fallbackLabel;
  const base = { name, label, hint: typeof description === 'string' ? description : '', isRequired };
  const asJson = (text: string) => parseJsonText(text, `"${label}"`);
  const values = isJsonList(rules.enum) ? rules.enum : rules.type === 'boolean' ? [true, false] : undefined;
  if (values) {
    const choices = values.map((value) => [JSON.stringify(value), labelOf(value)] as const);
    return { ...base, control: 'choice', choices, read: fromJsonText };
  }
  if (rules.type === 'string') return { ...base, control: 'text', read: (text) => text };
  // A browser sends numbers such as ".5" and "007" as they were typed, and JSON has neither.
  if (rules.type === 'number' || rules.type === 'integer')
    return {
      ...base,
      control: 'number',
      read: (text) => fromJsonText(text.replace(/^(-?)0*(?=\d)/, '$1').replace(/^(-?)\./, '$10.')),
    };
  const format = Object.keys(rules).length === 0 ? 'Text, or JSON.' : `JSON that fits ${JSON.stringify(rules)}`;
  // What starts as an object or a list was meant as one, so a slip in it is reported and not passed on as text.
  const read = (text: string) => (/^\s*[{[]/.test(text) ? asJson(text) : fromJsonText(text));
  return { ...base, hint: `${base.hint} ${format}`.trim(), control: 'text', read };
}

function labelOf(value: Json): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Undefined for a field that was left empty. Browsers send each line break as CRLF. */
function valueOf({ name, read }: Field, posted: URLSearchParams): Json | undefined {
  const text = posted.get(name) ?? '';
  return text.trim() === '' ? undefined : read(text.replaceAll('\r\n', '\n'));
}

function unfit(message: string): BelayError {
  return new BelayError('invalid_output', message);
}

/** Parses text as JSON. Text that is not JSON is returned unchanged, for the item's schema to accept or refuse. */
export function fromJsonText(value: Json): Json {
  if (typeof value !== 'string') return value;
  try {
    return parseJsonText(value, 'The answer');
  } catch {
    return value;
  }
}
