import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export function isOnPath(command: string): boolean {
  return pathFolders().some((folder) => existsSync(join(folder, command)));
}
