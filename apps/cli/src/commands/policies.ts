import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connect } from '../connection/connect.ts';
import { readValueOption } from '../files/read-option.ts';
import { print, printJson, tell } from '../terminal/output.ts';
import { printList } from '../terminal/table.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';

const EXAMPLE = `belay policies check shop.refund --arguments '{"amount": 900}' --as alice`;

interface CheckOptions extends JsonOption {
  readonly arguments?: string;
  readonly as?: string;
  readonly role?: string[];
  readonly namespace?: string;
}

export function addPolicies(program: Command): void {
  const policies = define(
    program,
    'policies',
    'List the policies of belay.yaml, and try a call against them.',
    EXAMPLE,
  );
  defineQuery(policies, 'list', 'List the policies.', 'belay policies list').action(list);
  defineQuery(policies, 'check <tool>', 'Say what would happen to a call, without making it.', EXAMPLE)
    .option('--arguments <json|@file>', "the call's arguments, or the workflow's input")
    .option('--as <name>', 'the caller, who has the roles of the key with that name (default: you)')
    .option('--role <role>', 'a role to try in place of those; may be repeated', (role, roles?: string[]) => [
      ...(roles ?? []),
      role,
    ])
    .option('--namespace <name>', "the caller's namespace")
    .action(check);
}

async function list({ json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  const listed = await connection.client.policies.list();
  if (json) return printJson(listed);
  for (const warning of listed.warnings) tell(`warning: ${warning}`, 'yellow');
  printList(listed.policies, false, 'belay.yaml has no policies.', {
    NAME: ({ name }) => name,
    TOOLS: ({ tools }) => tools.join(', '),
    WHEN: ({ when }) => when ?? 'always',
    THEN: ({ deny, approval }) =>
      approval
        ? `approval: ${approval.count} from ${approval.approvers?.join(' or ') ?? 'anyone who may approve'}${approval.exclude_requester ? ', not the requester' : ''}`
        : `deny: ${deny}`,
  });
}

async function check(tool: string, options: CheckOptions, command: Command): Promise<void> {
  const { arguments: given, as, role: roles, namespace, json } = options;
  const { inputBytes } = settingsOf(command).limits;
  const values = given === undefined ? undefined : await readValueOption('--arguments', given, inputBytes);
  await using connection = await connect(command);
  const checked = await connection.client.policies.check({ tool, arguments: values, as, roles, namespace });
  if (json) return printJson(checked);
  for (const warning of checked.warnings) tell(`warning: ${warning}`, 'yellow');
  print(`${checked.verdict}: ${checked.message}`);
}
