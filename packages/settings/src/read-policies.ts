import type { PolicyRule } from '@belay/runtime';
import { approvalSchema, checkCondition, didYouMean, toApprovalRule } from '@belay/workflow-model';
import { z } from 'zod';
import { type FileReading, reportProblem } from './file-reading.ts';
import { problemWithForm } from './tool-patterns.ts';

const NAMES = ['args', 'tool', 'caller'];
const CALLER_FIELDS = ['name', 'roles', 'namespace'];
const word = z.string().trim().min(1);

export const policySchema = z.strictObject({
  name: word.max(200).describe('Shown on the steps that it denies or holds.'),
  tools: z.array(word).min(1).describe('Patterns of server.tool, Service.method, a2a:NAME or workflow:ID, with *.'),
  when: z
    .union([z.boolean(), word], { error: 'must be an expression, or true or false' })
    .optional()
    .describe('An expression that sees args, tool and caller: {name, roles, namespace}. Default: true.'),
  deny: word.optional().describe('Denies the call, with this reason.'),
  approval: z
    .preprocess((given) => (given === true ? {} : given), approvalSchema)
    .optional()
    .describe('Holds the call until it is approved.'),
});

export function readPolicies(file: FileReading, written: readonly z.output<typeof policySchema>[]): PolicyRule[] {
  return written.map(({ name, tools, when, deny, approval }, index) => {
    const refuse = (at: (string | number)[], message: string, hint: string) =>
      reportProblem(file, ['policies', index, ...at], { code: 'bad_policy', message, hint });
    if (written.findIndex((other) => other.name === name) < index)
      refuse(['name'], `Another policy is already named "${name}".`, 'Give each policy a name of its own.');
    if (deny === undefined && approval === undefined)
      refuse([], `The policy "${name}" has neither "deny" nor "approval".`, 'Add one of them.');
    if (deny !== undefined && approval !== undefined)
      refuse(['approval'], `The policy "${name}" has both "deny" and "approval".`, 'Make two policies of it.');
    if (deny === 'false')
      refuse(['deny'], '"deny" takes a reason, and always denies.', 'To turn a policy off, write "when: false".');
    for (const [at, pattern] of tools.entries()) {
      const problem = problemWithForm(pattern);
      if (problem) refuse(['tools', at], ...problem);
    }
    if (typeof when === 'string') checkWhen(file, when, ['policies', index, 'when']);
    return { name, tools, when: when?.toString(), deny, approval: approval && toApprovalRule(approval) };
  });
}

function checkWhen({ checking: { document, report } }: FileReading, when: string, at: (string | number)[]): void {
  const { problems, reads } = checkCondition(when, NAMES);
  for (const problem of problems) report.error(document.locateInText(at, problem.offset), problem);
  for (const { name, path, offset } of reads) {
    const [field] = path;
    if (name !== 'caller' || typeof field !== 'string' || CALLER_FIELDS.includes(field)) continue;
    const hint = didYouMean(field, CALLER_FIELDS) ?? 'It has name, roles and namespace.';
    const problem = { code: 'unknown_name', message: `The caller has no field "${field}".`, hint };
    report.error(document.locateInText(at, offset), problem);
  }
}
