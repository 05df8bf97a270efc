import { isCurrent, type ServerOptions } from './options.ts';
import { createTools } from './tools.ts';

const options: ServerOptions = JSON.parse(process.argv[2] ?? '');
const tools = createTools(options.dir);

if (options.stubborn) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 60_000);
} else {
  // Whoever started the server holds its standard input, so it never outlives a test.
  process.stdin.on('end', () => process.exit(0));
}

// Tests start many of these, so each loads only the SDK that it needs.
if (options.transport !== 'stdio') {
  const { listen } = await import('./listen.ts');
  process.stdin.resume();
  console.log(await listen(options, tools));
} else if (isCurrent(options)) {
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  const { currentServer } = await import('./current-server.ts');
  serveStdio(() => currentServer(tools));
} else {
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  const { olderServer } = await import('./older-server.ts');
  await olderServer(tools, options).connect(new StdioServerTransport());
}
