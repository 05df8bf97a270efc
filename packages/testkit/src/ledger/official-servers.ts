import { createRequire } from 'node:module';
import type { ServerCommand } from './server-command.ts';

const require = createRequire(import.meta.url);

export function filesystemServer(dir: string): ServerCommand {
  const entry = require.resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
  return { command: process.execPath, args: [entry, dir], env: {} };
}

export function memoryServer(file: string): ServerCommand {
  const entry = require.resolve('@modelcontextprotocol/server-memory/dist/index.js');
  return { command: process.execPath, args: [entry], env: { MEMORY_FILE_PATH: file } };
}

export function everythingServer(): ServerCommand {
  const entry = require.resolve('@modelcontextprotocol/server-everything/dist/index.js');
  return { command: process.execPath, args: [entry, 'stdio'], env: {} };
}
