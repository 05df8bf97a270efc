import type { Settings } from '@belay/settings';
import { BelayError, readGuide, renderGuideMarkdown, renderGuideYaml } from '@belay/workflow-model';
import { type GuideFile, loadGuides } from '@belay/workflow-model/node';
import { type Command, Option } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connect } from '../connection/connect.ts';
import { EXIT } from '../exit-codes.ts';
import { isFolder } from '../files/files-under.ts';
import { toolFiles } from '../files/tool-files.ts';
import { readUserFile } from '../files/user-files.ts';
import { type NewFile, writeFiles } from '../files/write-files.ts';
import { print, printDiagnostics, printSource } from '../terminal/output.ts';
import { define } from './definition.ts';

interface Options {
  format: 'markdown' | 'yaml' | 'both';
  out?: string;
  tools?: boolean;
}

export function addExport(program: Command): void {
  define(
    program,
    'export <files...>',
    'Write guides, or folders of them, as Markdown or YAML.',
    'belay export guide.yaml > prompt.md',
    'belay export guides --format both --tools --out export',
  )
    .addOption(
      new Option('--format <format>', 'what to write').choices(['markdown', 'yaml', 'both']).default('markdown'),
    )
    .option('--out <dir>', 'write files into this folder instead of to standard output')
    .option('--tools', "also save the definitions of the guides' tools, from the live servers")
    .action(exportGuides);
}

async function exportGuides(paths: string[], { format, out, tools }: Options, command: Command): Promise<void> {
  if (out === undefined && (tools || format === 'both'))
    throw new BelayError('bad_usage', `${tools ? '--tools' : '--format both'} writes several files. Add --out DIR.`);
  const settings = settingsOf(command);
  const loaded = (await Promise.all(paths.map((path) => load(path, settings)))).flat();
  for (const file of loaded) printDiagnostics(file, file.source);
  const valid = loaded.flatMap(({ guide, ...file }) => (guide ? [{ guide, ...file }] : []));
  if (valid.length < loaded.length) process.exitCode = EXIT.unusable;

  const files = valid.flatMap(({ guide, source, file: origin }): NewFile[] => [
    ...(format === 'yaml' ? [] : [{ name: `${guide.id}.md`, text: renderGuideMarkdown(guide), origin }]),
    ...(format === 'markdown' ? [] : [{ name: `${guide.id}.yaml`, text: renderGuideYaml(guide, source), origin }]),
  ]);
  if (out === undefined) return printSource(files.map(({ text }) => text).join(format === 'yaml' ? '\n---\n' : '\n'));
  if (tools && valid.length > 0) {
    await using connection = await connect(command);
    const guides = valid.map(({ guide }) => guide);
    files.push(...(await toolFiles(connection.client, guides)));
  }
  const sources = loaded.map(({ file }) => file);
  for (const path of await writeFiles(out, files, sources)) print(path);
}

async function load(path: string, { limits: { document: limits } }: Settings): Promise<GuideFile[]> {
  if (!(await isFolder(path)))
    return [{ file: path, ...readGuide(await readUserFile(path, limits.bytes), { file: path, limits }) }];
  const guides = await loadGuides(path, { limits });
  if (guides.length === 0) throw new BelayError('bad_usage', `The folder ${path} holds no guide.`);
  return guides;
}
