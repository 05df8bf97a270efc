import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Project } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';

/** An MCP server on standard input and output, whose one output field is named by a variable. */
const SERVER = `
const text = { type: 'string' };
const tools = [
  { name: 'order', description: 'Signs in with ' + process.env.TOKEN, annotations: { readOnlyHint: true },
    inputSchema: { type: 'object', properties: { id: text } },
    outputSchema: { type: 'object', properties: { [process.env.FIELD]: text } } },
];
if (process.env.FIELD === 'none') process.exit(1);
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } },
    'tools/list': { tools },
    'tools/call': { content: [], structuredContent: { total: '9', totl: 'unlisted' } },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});`;

const TOKEN = 'a-token-that-must-stay-out';
const shop = { command: process.execPath, args: ['shop.cjs'], env: { FIELD: '${FIELD}', TOKEN: '${SHOP_TOKEN}' } };
const reading = (field: string, more = '') => `name: report
${more}
steps:
  - {id: find, type: mcp, server: shop, tool: order, output: order, next: tell}
  - {id: tell, type: end, result: "It is $order.${field}"}
`;

async function createShop(settings: object): Promise<Project> {
  const project = await Project.create(settings, { FIELD: 'total', SHOP_TOKEN: TOKEN });
  onTestFinished(() => project.dispose());
  await project.write('shop.cjs', SERVER);
  return project;
}

test('a lock catches a misspelt field offline, traces a renamed one to its step, and outlives a silent server', async () => {
  const project = await createShop({ workflows: ['flows'], workspace: 'flows/files', mcp_servers: { shop } });
  await project.write('flows/report.yaml', reading('total'));
  await project.write('flows/report.test.yaml', 'workflow: report.yaml\nname: no guide\ncases: [');
  await project.write('flows/files/written-by-a-run.yaml', reading('total'));
  await project.write('slip.yaml', reading('totl'));
  const locked = () => readFile(join(project.dir, 'belay.lock'), 'utf8');

  expect(await project.run(['lock'])).toMatchObject({ code: 0, stdout: 'Wrote belay.lock: 1 tool for 1 workflow.\n' });
  const first = await locked();
  expect(first).toContain('Signs in with');
  expect(first).not.toContain(TOKEN);
  expect((await project.run(['lock', '--check'])).code).toBe(0);

  const offline = await project.run(['validate', 'slip.yaml', '--json'], { FIELD: undefined });
  expect(offline.code).toBe(2);
  expect(JSON.parse(offline.stdout)).toMatchObject({
    errors: [{ code: 'unknown_field', line: 5, column: 42, hint: 'Did you mean "total"?' }],
    unchecked: [],
  });

  const renamed = await project.run(['lock', '--check'], { FIELD: 'amount' });
  expect(renamed.code).toBe(1);
  expect(renamed.stdout).toContain('flows/report.yaml:5:42  workflow "report", step "tell": It reads "order.total"');

  const silent = await project.run(['lock', '--json'], { FIELD: 'none' });
  expect(silent.code).toBe(2);
  expect(JSON.parse(silent.stdout)).toMatchObject({ ok: false, written: false, warnings: [{ code: 'server_down' }] });
  expect(await locked()).toBe(first);
});

test("a workflow's own server is locked, and a file that was named is remembered", async () => {
  const project = await createShop({});
  await project.write('own.yaml', reading('total', `mcp_servers: ${JSON.stringify({ shop })}`));
  expect((await project.run(['lock', 'own.yaml'])).code).toBe(0);
  expect(await readFile(join(project.dir, 'belay.lock'), 'utf8')).not.toContain(TOKEN);

  const { stdout } = await project.run(['lock', '--check', '--json'], { FIELD: 'amount' });

  expect(JSON.parse(stdout).changes).toMatchObject([{ server: 'report/shop', breaks: [{ step: 'tell' }] }]);
});

test('live validation finds a field that the schema lacks, and a launch is not refused over it', async () => {
  const project = await createShop({ mcp_servers: { shop } });
  await project.write('slip.yaml', reading('totl'));
  expect(await project.run(['validate', '--live', 'slip.yaml'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('slip.yaml:5:42'),
  });
  expect(await project.run(['run', 'slip.yaml'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('unlisted'),
  });
});

test('upgrade prints the new text, and with --write keeps the encoding of the file', async () => {
  const project = await createShop({});
  const encoded = (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  const before = reading('total', '# für alle');
  const path = await project.write('old.yaml', encoded(before));

  expect((await project.run(['upgrade', 'old.yaml'])).stdout).toMatch(/^schema_version: 1\r\nname: report/);
  expect(await readFile(path)).toEqual(encoded(before));
  expect((await project.run(['upgrade', 'old.yaml', '--write'])).stdout).toContain('old.yaml:1:1  Added');

  expect(await readFile(path)).toEqual(encoded(`schema_version: 1\n${before}`));
  const again = await project.run(['upgrade', 'old.yaml', '--write', '--json']);
  expect(JSON.parse(again.stdout)).toMatchObject({ changes: [], written: false });

  await project.write('old.test.yaml', 'workflow: old.yaml\ncases: []');
  expect(await project.run(['upgrade', 'old.test.yaml', 'old.yaml', '--write'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^old.test.yaml: left as it is.*\nold.yaml: nothing to change/),
  });
});
