import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { atExit, freePort, startPostgres, tempDir } from '@belay/testkit';
import { HttpApi } from '../http-api.ts';
import type { Contender } from './contender.ts';

const PEERS = fileURLToPath(new URL('../../peers', import.meta.url));

/** The peers are a workspace of their own, which nothing else installs. */
export function installPeers(): void {
  execFileSync('pnpm', ['install', '--frozen-lockfile', '--loglevel=warn'], { cwd: PEERS, stdio: 'inherit' });
}

export async function startBare(): Promise<Contender> {
  const app = await startApp(fileURLToPath(new URL('bare-server.ts', import.meta.url)));
  return overHttp('Bare loop', app.url, '/', [app]);
}

export async function startDbos(): Promise<Contender> {
  const postgres = await startPostgres();
  const app = await startApp(join(PEERS, 'dbos.ts'), { DATABASE_URL: postgres.url });
  return overHttp(`DBOS ${versionOf('@dbos-inc/dbos-sdk')}`, app.url, '/', [app, postgres]);
}

export async function startRestate(): Promise<Contender> {
  const app = await startApp(join(PEERS, 'restate.ts'), { RESTATE_LOGGING: 'ERROR' });
  const [ingress, admin, fabric] = [await freePort(), await freePort(), await freePort()];
  const program = `@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`;
  const args = ['--no-logo', '--listen-mode=tcp', '--bind-ip=127.0.0.1', '--advertised-host=127.0.0.1'];
  const server = start(join(PEERS, 'node_modules', program), [...args, `--bind-port=${fabric}`], {
    RESTATE_BASE_DIR: await tempDir(),
    RESTATE_DISABLE_TELEMETRY: 'true',
    RESTATE_LOG_FILTER: 'error',
    RESTATE_INGRESS__BIND_ADDRESS: `127.0.0.1:${ingress}`,
    RESTATE_ADMIN__BIND_ADDRESS: `127.0.0.1:${admin}`,
  });
  const control = new HttpApi(`http://127.0.0.1:${admin}`);
  for (let tries = 0; ; tries++) {
    try {
      await control.send('POST', '/deployments', { uri: app.url });
      break;
    } catch (error) {
      if (tries === 120) throw error;
      await sleep(250);
    }
  }
  await control.close();
  const name = `Restate ${versionOf('@restatedev/restate-server')}`;
  return overHttp(name, `http://127.0.0.1:${ingress}`, '/jobs/run', [server, app]);
}

interface Part {
  readonly pid: number;
  stop(): Promise<unknown>;
}

function overHttp(name: string, url: string, path: string, parts: readonly Part[]): Contender {
  const api = new HttpApi(url);
  return {
    name,
    pids: parts.map(({ pid }) => pid),
    run: (job) => api.send('POST', path, job),
    async [Symbol.asyncDispose]() {
      await api.close();
      for (const part of parts) await part.stop();
    },
  };
}

function start(command: string, args: readonly string[], env: NodeJS.ProcessEnv) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  const kill = () => void child.kill('SIGKILL');
  const exited = once(child, 'exit').then(atExit(kill));
  const stop = () => {
    kill();
    return exited;
  };
  return { pid: child.pid ?? Number.NaN, output: child.stdout.setEncoding('utf8').resume(), exited, stop };
}

async function startApp(file: string, env: NodeJS.ProcessEnv = {}): Promise<Part & { url: string }> {
  const app = start(process.execPath, [file], env);
  const url = await new Promise<string>((resolve, reject) => {
    app.output.on('data', (text: string) => {
      const address = /Listening at (\S+)/.exec(text)?.[1];
      if (address) resolve(address);
    });
    void app.exited.then(() => reject(new Error(`${file} ended before it listened.`)));
  });
  return { ...app, url };
}

function versionOf(name: string): string {
  const manifest: { version: string } = JSON.parse(
    readFileSync(join(PEERS, 'node_modules', name, 'package.json'), 'utf8'),
  );
  return manifest.version;
}
