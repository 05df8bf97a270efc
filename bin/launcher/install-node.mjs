import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { endLike, supervise } from './supervise.mjs';

const COPY_SELF =
  'fs.mkdirSync(path.dirname(process.argv[1]), { recursive: true }); fs.copyFileSync(process.execPath, process.argv[1])';

/** @type {readonly (readonly [command: string, args: (prefix: string) => string[]])[]} */
const INSTALLERS = [
  [
    'micromamba',
    (prefix) => ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24'],
  ],
  // npm may clear its own cache at any time, so the binary is copied out of it.
  ['npx', (prefix) => ['-y', 'node@24', '-e', COPY_SELF, join(prefix, 'bin', 'node')]],
];

/**
 * Makes `link` lead to a Node 24, or ends the process saying why not. Each attempt fills a folder of its own and the
 * link appears last, so neither a concurrent nor an interrupted start can expose half an installation.
 * @param {string} link
 */
export async function installNode(link) {
  console.error(`Belay needs Node 22.18 or later, and this is ${process.version}. Getting Node 24 into ${link}, once.`);
  try {
    mkdirSync(dirname(link), { recursive: true });
    // A link whose folder was deleted would block its own replacement.
    if (!existsSync(link)) rmSync(link, { force: true });
    for (const [command, args] of INSTALLERS) {
      if (await attempt(link, command, args)) return;
    }
  } catch (error) {
    console.error(String(error));
  }
  console.error(
    `Could not get Node 24 into ${link} with micromamba or npx. Install Node 24 yourself, or set BELAY_CACHE to another folder.`,
  );
  process.exit(2);
}

/**
 * @param {string} link
 * @param {string} command
 * @param {(prefix: string) => string[]} args
 */
async function attempt(link, command, args) {
  if (spawnSync(command, ['--version'], { stdio: 'ignore' }).status !== 0) return false;
  const folder = mkdtempSync(`${link}-`);
  chmodSync(folder, 0o755);
  const prefix = join(folder, 'node');
  // Standard input and output belong to the command, which may be speaking a protocol on them.
  const ending = await supervise(command, args(prefix), { cwd: folder, stdio: ['ignore', 2, 2] });
  const version = spawnSync(join(prefix, 'bin', 'node'), ['--version'], { encoding: 'utf8' });
  const works = ending.code === 0 && version.status === 0 && version.stdout.startsWith('v24.');
  if (!(works && publish(prefix, link))) rmSync(folder, { recursive: true, force: true });
  if (ending.interruption !== undefined) endLike({ code: null, signal: ending.interruption });
  return existsSync(join(link, 'bin', 'node'));
}

/**
 * False if another start got there first.
 * @param {string} prefix
 * @param {string} link
 */
function publish(prefix, link) {
  try {
    symlinkSync(relative(dirname(link), prefix), link);
    return true;
  } catch (error) {
    if (existsSync(link)) return false;
    throw error;
  }
}
