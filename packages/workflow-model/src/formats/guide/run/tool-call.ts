import { apply, joined, listing, literal, lookUp, mapping, variable } from '../../../expressions/build.ts';
import type { CallBlock } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { assign } from '../../../plan/set-blocks.ts';
import { compileCallOptions } from '../../call-options.ts';
import { dataGivenBy } from '../../compile-expression.ts';
import type { GuideStep } from '../guide.ts';
import { safeguardsOf } from '../tools.ts';
import { judgement, type Subject } from './judgement.ts';
import { isAlways, not, type Part } from './sequence.ts';
import { compileTemplate } from './templates.ts';
import { RUN, STEP } from './variables.ts';

export interface ToolCall {
  /**
   * The schema of the arguments that a person or a model must supply, or null if there are none. It does not depend on
   * the loop's item.
   */
  readonly gaps: Expression;
  readonly fillGaps: readonly Part[];
  readonly call: CallBlock;
}

export function compileToolCall(subject: Subject, step: GuideStep & { readonly tool: string }): ToolCall {
  const { names, at } = subject;
  const found = (field: string) => variable(RUN.tools, [step.tool, field]);
  const fields = Object.entries(step.with ?? {}).map(([key, written]) => ({
    key,
    ...compileTemplate(names, written, [...at, 'with', key]),
  }));
  names.parts.checking.trace?.calls.push({
    step: step.slug,
    target: { kind: 'named', name: step.tool },
    arguments: { kind: 'object', fields: fields.map(({ key, value }) => [key, value]) },
    at: [...at, 'with'],
  });
  const keysWhere = (test: (field: (typeof fields)[number]) => Expression | false) =>
    apply(
      'compact',
      listing(
        ...fields.flatMap((field) => {
          const when = test(field);
          return when ? [apply('choose', when, literal(field.key))] : [];
        }),
      ),
    );
  const undefinedKeys = keysWhere(({ defined }) => !isAlways(defined) && not(defined));
  // If an argument is just a reference to an input that was not given, it is left out, so the tool's own default
  // applies.
  const absentKeys = keysWhere(({ value, defined }) => {
    const isInput = value.kind === 'path' && value.root.kind === 'input' && value.path.length === 1;
    const given = dataGivenBy(value);
    if (given?.[0] === 'input' && given.length === 2)
      return not(apply('exists', lookUp({ kind: 'input' }, given.slice(1))));
    return isInput ? not(apply('exists', value)) : !isAlways(defined) && not(defined);
  });
  const without = (values: Expression) => apply('omit', values, absentKeys);
  const given = without({
    kind: 'object',
    fields: fields.map(({ key, value, defined }) => [key, isAlways(defined) ? value : apply('choose', defined, value)]),
  });
  const givenKeys = apply('keys', without(literal(Object.fromEntries(fields.map(({ key }) => [key, null])))));
  const gaps = apply('schema_of_missing', found('input_schema'), givenKeys, undefinedKeys);

  const asked = judgement('arguments', subject, {
    step: `${step.slug}:arguments`,
    ask: joined(`Give the missing arguments of ${step.tool}: `, variable(STEP.gaps, ['required'])),
    schema: { computed: variable(STEP.gaps) },
    facts: { tool: literal(step.tool), arguments: given },
  });
  const { gated, approvals, dangerous } = safeguardsOf(names.guide, step);
  const { line, column } = names.parts.checking.document.locate(at);
  const choice = { kind: literal('tool'), server: found('server'), tool: found('tool') };
  return {
    gaps,
    fillGaps: [
      assign('gaps', [
        [STEP.gaps, gaps],
        [STEP.answer, literal({})],
      ]),
      { when: variable(STEP.gaps), run: { ...asked, output: STEP.answer } },
    ],
    call: {
      kind: 'call',
      id: 'call',
      step: step.slug,
      position: { line, column },
      target: { kind: 'chosen', choice: mapping({ ...choice, requires_approval: literal(false) }) },
      // What the author wrote wins over an answer.
      arguments: apply('merge', variable(STEP.answer), given),
      options: {
        ...compileCallOptions(step),
        ...(gated && { requiresApproval: true }),
        ...(approvals && { approvals }),
        ...(dangerous && { dangerous, repeatable: false }),
      },
    },
  };
}
