// Usage: relay.ts SOCKET. An engine starts this as a stdio MCP server. The real server is behind the socket, so it
// outlives the engine, and can be reached from Restate's network namespace.
import { connect } from 'node:net';

const socket = connect(process.argv[2] ?? '').on('close', () => process.exit(0));
process.stdin.pipe(socket).pipe(process.stdout);
for (const stream of [socket, process.stdout]) stream.on('error', () => process.exit(0));
