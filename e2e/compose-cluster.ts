import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ADMIN_KEY, composeConfig, type Project, tempDir } from '@belay/testkit';
import { apiAt } from './stack.ts';

const FILE = fileURLToPath(new URL('../docker-compose.yml', import.meta.url));
export const SECRETS = { BELAY_ADMIN_KEY: ADMIN_KEY, POSTGRES_PASSWORD: 'thepasswordofatest' };

/** The services of docker-compose.yml, as Compose reads them beside a .env with these variables. */
export async function composeServices(variables: object) {
  const folder = await tempDir();
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(join(folder, '.env'), lines.join(''));
  return JSON.parse(await composeConfig(FILE, folder)).services;
}

/** Runs a service's command with its environment. Only the addresses, which are a container network's, are replaced. */
export async function startService(project: Project, { command, environment }, env = {}) {
  const { DATABASE_URL: _, REDIS_URL: __, ...own } = environment;
  const process = project.spawn(command, { ...own, BELAY_HOST: '127.0.0.1', BELAY_PORT: '0', ...env });
  const [, url] = await process.printed(/is ready at (\S+)\n/);
  const api = apiAt(url);
  return {
    process,
    url,
    api,
    readiness: async () => {
      const { status, body } = await apiAt(url, '').send('GET', '/readyz');
      return { code: status, status: body.status, ...body.checks };
    },
    /** Each series, without `belay_`, and its value. */
    metrics: async () => {
      const samples = (await api.ok('GET', '/metrics')).matchAll(/^belay_(.+) (\S+)$/gm);
      return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
    },
    logs: () =>
      process.stderr
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}
