import { readFile } from 'node:fs/promises';
import { createProgram } from '@belay/cli/program';
import { createClient } from '@belay/client';
import { PROBLEM_STATUSES } from '@belay/platform';
import { loadSettings } from '@belay/settings';
import { ADMIN_KEY } from '@belay/testkit';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Command } from 'commander';
import { agentAt, request, resultOf } from '../a2a-peer.ts';

const ROOT = new URL('../../', import.meta.url);
const FILES = ['graph', 'steps', 'guide', 'settings', 'test', 'lock'];
export const recordOf = (part: string) => new URL(`surface/${part}.json`, import.meta.url);
export const readJson = async (file: URL) => JSON.parse(await readFile(file, 'utf8'));

/** The public surface of this build, given a server of it that has no workflows. */
export async function readSurface(url: string) {
  const readDocs = async (file: string) => (await fetch(`${url}/docs/${file}`)).json();
  return {
    openapi: await readDocs('openapi.json'),
    problems: Object.fromEntries(PROBLEM_STATUSES),
    websocket: await readDocs('websocket.json'),
    events: await readDocs('events.json'),
    files: Object.fromEntries(
      await Promise.all(FILES.map(async (name) => [name, await readDocs(`schemas/${name}.json`)])),
    ),
    commands: Object.fromEntries(listCommands().map(([name, command]) => [name, describeCommand(command)])),
    'mcp-tools': await readTools(url),
    'a2a-skills': await readSkills(url),
    exports: await readExports(),
    names: { client: methodsOf(createClient({ url, apiKey: ADMIN_KEY })), environment: variablesRead() },
  };
}

/** Each command with the words that call it, once for each of its aliases too. */
export function listCommands(command = createProgram(), before = ''): [string, Command][] {
  return [command.name(), ...command.aliases()].flatMap((name) => [
    [before + name, command],
    ...command.commands.flatMap((child) => listCommands(child, `${before}${name} `)),
  ]);
}

function describeCommand({ registeredArguments, options }: Command) {
  const traits = ({ variadic, argChoices }, required) => ({
    ...(required && { required }),
    ...(variadic && { variadic }),
    ...(argChoices && { choices: argChoices }),
  });
  const flags = options.flatMap((option) => {
    const value = option.required ? 'required' : option.optional ? 'optional' : 'none';
    return [option.long, option.short]
      .filter(Boolean)
      .map((flag) => [flag, { value, ...traits(option, option.mandatory) }]);
  });
  return {
    arguments: registeredArguments.map((argument) => ({
      name: argument.name(),
      ...traits(argument, argument.required),
    })),
    flags: Object.fromEntries(flags),
  };
}

async function readTools(url: string) {
  const client = new Client({ name: 'surface', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${ADMIN_KEY}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  const { tools } = await client.listTools().finally(() => client.close());
  return Object.fromEntries(tools.map(({ name, inputSchema, outputSchema }) => [name, { inputSchema, outputSchema }]));
}

async function readSkills(url: string) {
  const { skills } = resultOf(await agentAt(url).send(request('introspect')));
  return Object.fromEntries(skills.map(({ id, inputSchema, outputSchema }) => [id, { inputSchema, outputSchema }]));
}

/** Values come from loading each entry point. Its other names are types, which only its declarations show. */
async function readExports() {
  const found = {};
  for (const [path, entry] of Object.entries((await readJson(new URL('package.json', ROOT))).exports)) {
    const values = entry.default ? Object.keys(await import(new URL(entry.default, ROOT).href)) : [];
    const declared = entry.types ? declaredNames(await readFile(new URL(entry.types, ROOT), 'utf8')) : [];
    const types = [...new Set(declared)].filter((name) => !values.includes(name)).map((name) => `type ${name}`);
    found[`belay${path.slice(1)}`] = [...values.toSorted(), ...types.toSorted()];
  }
  return found;
}

function declaredNames(declarations: string): string[] {
  const exported = /^export (?:(?:type )?\{([^}]*)\}|(?:declare )?\w+ (\w+))/gm;
  return [...declarations.matchAll(exported)].flatMap(([, list, name]) => name ?? list.match(/\w+(?=\s*(,|$))/g) ?? []);
}

function methodsOf(group: object, before = ''): string[] {
  return Object.entries(group).flatMap(([name, member]) =>
    typeof member === 'object' ? methodsOf(member, `${before}${name}.`) : before + name,
  );
}

/** Those that the settings ask an empty environment for. */
function variablesRead(): string[] {
  const names = new Set<string>();
  const note = (_, name) => void names.add(name);
  loadSettings(new Proxy({}, { get: note, getOwnPropertyDescriptor: note }), import.meta.dirname);
  return [...names].toSorted();
}
