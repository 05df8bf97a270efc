import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findOrInstall, type Program } from '@belay/local-postgres';

const COMPOSE: Program = {
  title: 'Docker Compose 2 or later',
  commands: ['docker-compose'],
  // conda-forge's build gives its version as "dev".
  accepts: (major) => major !== 1,
  usualFolders: async () =>
    [join(homedir(), '.docker'), '/usr/libexec/docker', '/usr/lib/docker'].map((folder) => join(folder, 'cli-plugins')),
  // Debian's package would bring a container engine with it, and in Debian 12 is version 1.
  packages: { conda: 'docker-compose>=2', homebrew: 'docker-compose' },
};

/** The JSON of `docker compose config`, which needs no container engine. Rejects with Compose's complaint. */
export async function composeConfig(file: string, projectDir: string): Promise<string> {
  const command = join(await findOrInstall(COMPOSE, console.error), 'docker-compose');
  const args = ['--file', file, '--project-directory', projectDir, 'config', '--format', 'json'];
  // Neither the user's variables nor their engine, if they have one, take any part.
  const env = { HOME: projectDir, DOCKER_HOST: `unix://${join(projectDir, 'no-engine')}` };
  return (await promisify(execFile)(command, args, { env })).stdout;
}
