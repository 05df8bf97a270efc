import { VERSION } from '@belay/platform/this-package';
import { Command } from 'commander';
import { addAgents } from './commands/agents.ts';
import { addAudit } from './commands/audit.ts';
import { addChat } from './commands/chat.ts';
import { addClusterCommands } from './commands/cluster.ts';
import { addEncryption } from './commands/encryption.ts';
import { addEvents } from './commands/events.ts';
import { addExport } from './commands/export.ts';
import { addGenerate } from './commands/generate.ts';
import { addInit } from './commands/init.ts';
import { addItems } from './commands/items.ts';
import { addKeys } from './commands/keys.ts';
import { addLock } from './commands/lock.ts';
import { addLogin } from './commands/login.ts';
import { addMcp } from './commands/mcp.ts';
import { addPolicies } from './commands/policies.ts';
import { addQuarantine } from './commands/quarantine.ts';
import { addRun } from './commands/run.ts';
import { addRuns } from './commands/runs.ts';
import { addTest } from './commands/test.ts';
import { addThreads } from './commands/threads.ts';
import { addTools } from './commands/tools.ts';
import { addToolsets } from './commands/toolsets.ts';
import { addUp } from './commands/up.ts';
import { addUpgrade } from './commands/upgrade.ts';
import { addValidate } from './commands/validate.ts';
import { addWorkflows } from './commands/workflows.ts';

export function createProgram(): Command {
  const program = new Command('belay')
    .description('Runs workflows of MCP tool calls, agents and human approvals, durably.')
    .version(VERSION)
    .option('--config <file>', 'the settings file (default: BELAY_CONFIG, else belay.yaml)')
    .showHelpAfterError('Add --help to see how the command is used.')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const add of [
    addInit,
    addUp,
    addRun,
    addChat,
    addValidate,
    addLock,
    addUpgrade,
    addTest,
    addExport,
    addGenerate,
    addRuns,
    addItems,
    addEvents,
    addToolsets,
    addWorkflows,
    addTools,
    addLogin,
    addAgents,
    addPolicies,
    addMcp,
    addKeys,
    addThreads,
    addAudit,
    addQuarantine,
    addEncryption,
    addClusterCommands,
  ])
    add(program);
  return program;
}
