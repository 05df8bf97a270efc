import { z } from 'zod';
import type { DocumentPath } from '../../diagnostics/report.ts';
import { quote } from '../../diagnostics/wording.ts';
import type { InlineServer, Template } from '../../plan/plan.ts';
import { type Checking, checkShape } from '../../shape/check-shape.ts';
import { anyValue, listOf, named, word } from '../../shape/fields.ts';
import type { Json } from '../../values/json.ts';
import { stepIdSchema } from '../identifiers.ts';

export const serverSchema = z.strictObject({
  name: z.string().optional(),
  description: z.string().optional(),
  url: word.optional().describe('An MCP endpoint. Here and below, ${NAME} is an environment variable.'),
  headers: named(z.string()).optional(),
  command: z
    .union([word, z.array(z.string()).min(1)], { error: 'must be text, or a list of texts' })
    .optional()
    .describe('A program that speaks MCP on its standard streams.'),
  args: listOf(z.string()).optional(),
  env: named(z.string()).optional(),
});

type WrittenServer = z.output<typeof serverSchema>;

const CREDENTIAL_NAME = /auth|token|secret|passw|cookie|credential|(api|access|private|\b|_)key$/i;
const CREDENTIAL_IN_URL = /^[^/]*\/\/[^/@:]*:[^/@$]+@|[?&][\w-]{0,40}(token|secret|password|key)=[^$&]/i;

export function compileServers(checking: Checking, written: Json | undefined): InlineServer[] {
  if (written === undefined || written === null || written === '') return [];
  const entries = Object.entries(checkShape(checking, named(anyValue), written, ['mcp_servers']) ?? {});
  return entries.flatMap(([name, entry]) => {
    const at = ['mcp_servers', name];
    checkShape(checking, stepIdSchema, name, at);
    const server = checkShape(checking, serverSchema, entry, at);
    return server ? [compileServer(checking, name, server, at)] : [];
  });
}

function compileServer(checking: Checking, name: string, server: WrittenServer, at: DocumentPath): InlineServer {
  const { document, report } = checking;
  const { url, command = [], args } = server;
  const { line, column } = document.locate(at, 'key');
  const position = { line, column };
  const refuse = (path: DocumentPath, message: string): void => {
    const hint = 'A server has "url" and "headers", or "command", "args" and "env".';
    report.error(document.locate([...at, ...path], 'key'), { code: 'bad_server', message, hint });
  };
  const pairs = (key: 'headers' | 'env') =>
    Object.entries(server[key] ?? {}).map(([field, text]) => {
      const template = compileTemplate(checking, text, [...at, key, field]);
      const isLiteral = text !== '' && template.every((part) => typeof part === 'string');
      if (isLiteral && CREDENTIAL_NAME.test(field)) warnOfCredential(checking, [...at, key, field]);
      return [field, template] as const;
    });

  if (url === undefined && command.length === 0) refuse([], `The server ${quote(name)} has no "url" or "command".`);
  for (const key of url === undefined ? (['headers'] as const) : (['command', 'args', 'env'] as const)) {
    if (server[key] !== undefined) refuse([key], `"${key}" ${url === undefined ? 'needs' : 'cannot go with'} "url".`);
  }
  if (url !== undefined) {
    if (!/^(https?:\/\/|\$\{)/i.test(url)) refuse(['url'], '"url" must start with http:// or https://.');
    if (CREDENTIAL_IN_URL.test(url)) warnOfCredential(checking, [...at, 'url']);
    const address = compileTemplate(checking, url, [...at, 'url']);
    return { name, position, kind: 'http', url: address, headers: pairs('headers') };
  }
  const words = typeof command !== 'string' ? command : args ? [command] : splitWords(command);
  const [program = [], ...rest] = [
    ...words.map((text) => compileTemplate(checking, text, [...at, 'command'])),
    ...(args ?? []).map((text, index) => compileTemplate(checking, text, [...at, 'args', index])),
  ];
  return { name, position, kind: 'stdio', command: program, args: rest, env: pairs('env') };
}

/** Splits a command into words at spaces, except inside quotes. No shell runs it, so nothing else is special. */
function splitWords(line: string): string[] {
  const words = [''];
  for (const [whole, double, single] of line.matchAll(/"([^"]*)"|'([^']*)'|\s+|[^\s"']+|["']/g)) {
    if (whole.trim() === '') words.push('');
    else words[words.length - 1] += double ?? single ?? whole;
  }
  return words;
}

function compileTemplate({ document, report }: Checking, text: string, at: DocumentPath): Template {
  const parts: Template[number][] = [];
  let plain = '';
  let end = 0;
  for (const { 0: whole, 1: env, index } of text.matchAll(/\$\$|\$\{(?:(?:env:)?([A-Za-z_]\w*)\})?/g)) {
    plain += text.slice(end, index);
    end = index + whole.length;
    if (env !== undefined) {
      parts.push(plain, { env });
      plain = '';
    } else if (whole === '$$') {
      plain += '$';
    } else if (!report.isFull()) {
      const hint = 'Write ${NAME}, or "$${" for a literal "${".';
      report.error(document.locate(at), {
        code: 'bad_reference',
        message: '"${" names no environment variable.',
        hint,
      });
    }
  }
  return [...parts, plain + text.slice(end)].filter((part) => part !== '');
}

function warnOfCredential({ document, report }: Checking, at: DocumentPath): void {
  report.warn(document.locate(at), {
    code: 'literal_secret',
    message: "This looks like a credential, and a workflow's source is stored and shown as it was written.",
    hint: 'Keep it in an environment variable, and write ${NAME}.',
  });
}
