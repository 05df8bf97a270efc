import { dirname } from 'node:path';
import type {
  AgentSettings,
  ModelSettings,
  NoticeSettings,
  OidcSettings,
  Person,
  PolicyRule,
  ServerSettings,
  ServiceSettings,
  TrustedIssuer,
} from '@belay/runtime';
import { type Checking, checkShape, type Diagnostic, type Document, Report } from '@belay/workflow-model';
import type { z } from 'zod';
import { type FileReading, reportProblem } from './file-reading.ts';
import { readAgents } from './read-agents.ts';
import { readIssuers } from './read-issuers.ts';
import { readModels } from './read-models.ts';
import { readNotices } from './read-notices.ts';
import { readOidc } from './read-oidc.ts';
import { readPeople } from './read-people.ts';
import { readPolicies } from './read-policies.ts';
import { readServers } from './read-servers.ts';
import { readServices } from './read-services.ts';
import { readToolsets } from './read-toolsets.ts';
import { settingsSchema } from './schema.ts';
import type { ToolsetSettings } from './settings.ts';

export interface Config {
  readonly values: z.output<typeof settingsSchema>;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly agents?: ReadonlyMap<string, AgentSettings>;
  readonly policies?: readonly PolicyRule[];
  readonly toolsets?: ReadonlyMap<string, ToolsetSettings>;
  readonly models?: ModelSettings;
  readonly trustedIssuers?: readonly TrustedIssuer[];
  readonly oidc?: OidcSettings;
  readonly notices?: ReadonlyMap<string, NoticeSettings>;
  readonly people?: ReadonlyMap<string, Person>;
  readonly errors: readonly Diagnostic[];
}

export function defaultConfig(errors: readonly Diagnostic[] = []): Config {
  return { values: settingsSchema.parse({}), servers: new Map(), services: new Map(), errors };
}

/** Checks belay.yaml and the files that it imports. */
export function readConfig(
  name: string,
  document: Document,
  known: Pick<FileReading, 'env' | 'needsVariables' | 'secrets'> & {
    readonly pools: readonly string[];
    readonly sendsNotices: boolean;
    readonly takesAnswers: boolean;
  },
): Config {
  const checking: Checking = { document, report: new Report(name), unknownKeys: 'error' };
  const values = checkShape(checking, settingsSchema, document.value);
  if (values === undefined) return defaultConfig(checking.report.findings().errors);

  const file: FileReading = { ...known, checking, folder: dirname(name), workspaceFolder: dirname(name) };
  values.not_secrets.forEach((variable, index) => {
    if (!values.secrets.includes(variable)) return;
    const message = `${variable} is under both secrets and not_secrets.`;
    reportProblem(file, ['not_secrets', index], { code: 'bad_secret', message, hint: 'Remove it from one of them.' });
  });
  const { names, servers, importErrors } = readServers(file, values, known.pools);
  const { services, httpServers } = readServices(file, values.services, names, known.pools);
  const agents = readAgents(file, values.a2a_agents);
  const people = readPeople({ ...file, needsVariables: known.sendsNotices || known.takesAnswers }, values.people);
  return {
    values,
    servers: new Map([...servers, ...httpServers]),
    services,
    agents,
    policies: readPolicies(file, values.policies),
    toolsets: readToolsets(file, values, {
      names,
      holders: new Map<string, { namespaces?: readonly string[] | undefined }>([...servers, ...services]),
      agents,
    }),
    models: readModels(file, values.models),
    trustedIssuers: readIssuers(file, values.a2a.trusted_issuers),
    oidc: values.auth.oidc && readOidc(file, values.auth.oidc),
    notices: readNotices({ ...file, needsVariables: known.sendsNotices }, values.notices, people, known.takesAnswers),
    people,
    errors: [...checking.report.findings().errors, ...importErrors],
  };
}
