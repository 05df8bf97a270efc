import { type Connectors, createConnectors, resolveServer } from '@belay/connectors';
import { VERSION } from '@belay/platform/this-package';
import { SecretMask, type ServerSettings } from '@belay/runtime';
import { type Settings, secretsOfPlan } from '@belay/settings';
import type { CatalogServer, InlineServer, Json, Plan } from '@belay/workflow-model';
import { type KnownServers, type Listings, listServers } from '@belay/workflow-model/lock';

const QUIET = { debug() {}, info() {}, warn() {}, error() {} };

/** Asks the servers themselves, so that no database is needed and no running Belay's older connection answers. */
export async function askServers(plans: readonly Plan[], known: KnownServers, settings: Settings): Promise<Listings> {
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
  // Without their names, so that the lock does not change when a variable is renamed.
  const mask = new SecretMask(secrets.map(({ value }) => value));

  async function ask(name: string, definition?: InlineServer): Promise<CatalogServer> {
    const transport = definition && resolveServer(definition, true, options);
    if (transport?.kind === 'refused') return { status: 'down', message: transport.message };
    const server: ServerSettings | undefined = transport
      ? { transport, trustAnnotations: false, tools: new Map() }
      : settings.servers.get(name);
    // The lock is the project's, whichever namespaces may call the server.
    const servers = new Map(server ? [[name, { ...server, namespaces: undefined }]] : []);
    const connectors = createConnectors({ ...options, servers, prepareChild: onlyLists, prepareSkill: onlyLists });
    opened.push(connectors);
    const listed: Json = JSON.parse(JSON.stringify(await connectors.listTools(name, 'default')));
    const listing: CatalogServer = JSON.parse(JSON.stringify(mask.value(listed)));
    return listing;
  }

  try {
    return await listServers(plans, known, ask);
  } finally {
    await Promise.all(opened.map((connectors) => connectors.close()));
  }
}

function onlyLists(): never {
  throw new Error('These connectors only list tools, and make no call.');
}
