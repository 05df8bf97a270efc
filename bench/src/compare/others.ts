import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startPostgres, tempDir } from '@belay/testkit';
import { HttpApi } from '../http-api.ts';
import type { Contender } from './contender.ts';

export const PEERS = fileURLToPath(new URL('../../peers', import.meta.url));

/** The peers are a workspace of their own, which nothing else installs. */
export function installPeers(): void {
  execFileSync('pnpm', ['install', '--frozen-lockfile', '--loglevel=warn'], { cwd: PEERS, stdio: 'inherit' });
}

export async function startBare(): Promise<Contender> {
  const app = await startApp([process.execPath, fileURLToPath(new URL('bare-server.ts', import.meta.url))]);
  return overHttp('Bare loop', new HttpApi(app.url), '/', [app]);
}

export async function startDbos(): Promise<Contender> {
  const postgres = await startPostgres();
  const app = await startApp([process.execPath, '--no-deprecation', join(PEERS, 'dbos.ts')], {
    DATABASE_URL: postgres.url,
  });
  return overHttp(`DBOS ${versionOf('@dbos-inc/dbos-sdk')}`, new HttpApi(app.url), '/', [app, postgres]);
}

export async function startRestate(): Promise<Contender> {
  const { app, ingress, register } = await startRestateServer();
  await register(app.url);
  return overHttp(`Restate ${versionOf('@restatedev/restate-server')}`, ingress, '/jobs/run', [app]);
}

/** Its server looks for a newer release at start, whatever its settings say, so it gets a network with only loopback. */
export async function startRestateServer() {
  const folder = await tempDir();
  const apart = ['unshare', '--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', '-'];
  const app = await startApp([...apart, process.execPath, join(PEERS, 'restate.ts'), folder], {
    RESTATE_LOGGING: 'ERROR',
  });
  const socket = (name: string) => new HttpApi('http://localhost', join(folder, 'bench', `${name}.sock`));
  const register = async (uri: string) => {
    const admin = socket('admin');
    for (let tries = 0; ; tries++) {
      try {
        await admin.send('POST', '/deployments', { uri });
        break;
      } catch (error) {
        if (tries === 120) throw error;
        await sleep(250);
      }
    }
    await admin.close();
  };
  return { app, ingress: socket('ingress'), register };
}

interface Part {
  readonly pid: number;
  stop(): Promise<unknown>;
}

function overHttp(name: string, api: HttpApi, path: string, parts: readonly Part[]): Contender {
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

/** An app ends when its standard input does, and so with this process at the latest. */
export async function startApp([command = '', ...args]: readonly string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      const address = /Listening at (\S+)/.exec(text)?.[1];
      if (address) resolve(address);
    });
    exited.then(() => reject(new Error(`This ended before it listened: ${[command, ...args].join(' ')}`)), reject);
  });
  const stop = () => {
    child.stdin.end();
    return exited;
  };
  const kill = () => {
    child.kill('SIGKILL');
    return exited;
  };
  return { url, pid: child.pid ?? Number.NaN, stop, kill };
}

export function versionOf(name: string): string {
  const manifest: { version: string } = JSON.parse(
    readFileSync(join(PEERS, 'node_modules', name, 'package.json'), 'utf8'),
  );
  return manifest.version;
}
