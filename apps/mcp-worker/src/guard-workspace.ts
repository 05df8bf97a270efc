import { resolve } from 'node:path';
import { isInAnyWorkspace } from '@belay/connectors';
import type { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';

/** A server may be given data in the workspace, but not its own code. */
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|php|sh|jar)$/i;

/** Any key that may start a run can read and write the workspace, so nothing that Belay trusts may lie in it. */
export async function guardWorkspace(settings: Settings): Promise<void> {
  const exposed: string[] = [];
  for (const [what, path] of trustedPaths(settings)) {
    if (await isInAnyWorkspace(settings.workspace, path)) exposed.push(`  ${what}: ${path}`);
  }
  if (exposed.length === 0) return;
  const lines = [
    `The workspace ${settings.workspace} holds files that Belay trusts, and any run could read or replace them:`,
    ...exposed,
    'Set "workspace" in belay.yaml to a folder of its own, such as ./workspace, or move these out of it.',
  ];
  throw new BelayError('bad_settings', lines.join('\n'));
}

function* trustedPaths(settings: Settings): Generator<readonly [what: string, path: string]> {
  if (settings.configFile !== null) yield ['the settings', settings.configFile];
  yield ['BELAY_HOME', settings.home];
  yield ["Belay's own code", import.meta.dirname];
  for (const folder of settings.workflows) yield ['a workflows folder', folder];
  for (const file of settings.imports) yield ['an imported file', file];
  for (const [name, service] of settings.services) {
    if (service.kind === 'module') yield [`the module of the service ${name}`, service.path];
  }
  for (const [name, { transport }] of settings.servers) {
    if (transport.kind === 'rest' && transport.openapi) yield [`the OpenAPI document of ${name}`, transport.openapi];
    if (transport.kind !== 'stdio') continue;
    const { command, args, cwd, envFiles = [] } = transport;
    for (const file of envFiles) yield [`the envFile of the server ${name}`, file];
    const programs = [...(/[\\/]/.test(command) ? [command] : []), ...args.filter((word) => SCRIPT.test(word))];
    for (const program of programs) yield [`the program of the server ${name}`, resolve(cwd, program)];
  }
}
