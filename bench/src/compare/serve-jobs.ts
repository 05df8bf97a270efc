import { createServer } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Answer, Job } from './job.ts';

/** An HTTP front for a system that is a library, so that every system is reached the same way. */
export function serveJobs(run: (job: Job) => Promise<Answer>): void {
  const server = createServer((request, response) => {
    text(request)
      .then((body) => {
        const job: Job = JSON.parse(body);
        return run(job);
      })
      .then(
        (answer) => response.end(JSON.stringify(answer)),
        (error: unknown) => response.writeHead(500).end(String(error)),
      );
  });
  announce(server);
}

/** Listens on loopback, prints the address, and ends with the process that started this one. */
export function announce(server: Server, port = 0): void {
  server.listen(port, '127.0.0.1', () => {
    const address: AddressInfo | string | null = server.address();
    if (typeof address === 'object') console.log(`Listening at http://127.0.0.1:${address?.port}`);
  });
  process.stdin.on('end', () => process.exit(0)).resume();
}
