import { type Connectors, createConnectors, Intake, resolveServer } from '@belay/connectors';
import { VERSION } from '@belay/platform/this-package';
import { SecretMask, type ServerSettings } from '@belay/runtime';
import { type Settings, secretsOfPlan } from '@belay/settings';
import {
  type CatalogServer,
  type InlineServer,
  type Json,
  messageOf,
  type Plan,
  toolsWanted,
} from '@belay/workflow-model';
import { type KnownServers, type Listings, type Lock, listServers } from '@belay/workflow-model/lock';
import { connectToServer } from '../connection/connect.ts';
import type { Connection } from '../connection/connection.ts';

const QUIET = { debug() {}, info() {}, warn() {}, error() {} };

/**
 * Lists tools by connecting to the servers directly. That needs no database, and avoids the possibly outdated
 * connections of a running Belay. Only an MCP server that has `oauth` is asked through Belay, which has its tokens.
 */
export async function askServers(
  plans: readonly Plan[],
  known: KnownServers,
  settings: Settings,
  lock: Lock | null,
): Promise<Listings> {
  const opened: Connectors[] = [];
  const options = {
    ...settings,
    ...settings.limits,
    connectedRuns: settings.worker.maxConnectedRuns,
    env: process.env,
    version: VERSION,
    logger: QUIET,
  };

  const secrets = [
    ...settings.secrets,
    ...plans.flatMap((plan) => secretsOfPlan(plan, process.env, settings.secretLists)),
  ];
  // Masks carry no variable names here, so that renaming a variable does not change the lock.
  const mask = new SecretMask(secrets.map(({ value }) => value));

  let belay: Promise<Connection> | undefined;
  async function askThroughBelay(name: string): Promise<CatalogServer> {
    belay ??= connectToServer(settings).then(
      async (served) => served ?? (await import('../connection/embedded.ts')).connectEmbedded(settings, 'lookups'),
    );
    try {
      const listed = JSON.stringify(await (await belay).client.servers.tools(name));
      // Belay's own masks name their variables.
      return { status: 'up', tools: JSON.parse(listed.replace(/\[secret:[\w.-]+\]/g, '[secret]')) };
    } catch (error) {
      return { status: 'down', message: messageOf(error) };
    }
  }

  async function ask(name: string, definition?: InlineServer): Promise<CatalogServer> {
    const transport = definition && resolveServer(definition, true, options);
    if (transport?.kind === 'refused') return { status: 'down', message: transport.message };
    const server: ServerSettings | undefined = transport
      ? { transport, trustAnnotations: false, tools: new Map() }
      : settings.servers.get(name);
    if (server?.oauth && server.transport.kind !== 'rest') return askThroughBelay(name);
    // Ignore `namespaces`: the lock covers the whole project.
    const servers = new Map(server ? [[name, { ...server, namespaces: undefined }]] : []);
    const connectors = createConnectors({
      ...options,
      servers,
      intake: new Intake(),
      prepareChild: onlyLists,
      offerChild: onlyLists,
      prepareSkill: onlyLists,
    });
    opened.push(connectors);
    // The tools in the lock are compared with the live ones, even if no workflow uses them any more.
    const wanted = toolsWanted(plans, name, known.services)?.concat(Object.keys(lock?.servers[name]?.tools ?? {}));
    const listed: Json = JSON.parse(JSON.stringify(await connectors.listTools(name, 'default', wanted)));
    const listing: CatalogServer = JSON.parse(JSON.stringify(mask.value(listed)));
    return listing;
  }

  try {
    return await listServers(plans, known, ask);
  } finally {
    await Promise.all(opened.map((connectors) => connectors.close()));
    await (await belay?.catch(() => undefined))?.[Symbol.asyncDispose]();
  }
}

function onlyLists(): never {
  throw new Error('These connectors only list tools, and make no call.');
}
