import { failureIn } from '../../failure.ts';
import type { Link } from '../link.ts';
import type { ServerContext } from '../server-context.ts';
import { ChildTransport, type StdioSettings } from './child-transport.ts';

export function stdioLink(settings: StdioSettings, context: ServerContext): Link {
  const transport = new ChildTransport(settings, context);
  return {
    transport,
    explain(error) {
      const failure = failureIn(error);
      return failure && { failure, reconnect: true };
    },
    whyClosed() {
      if (transport.ending === undefined) return undefined;
      const stderr = transport.stderr.trim();
      return `The server "${context.name}" ${transport.ending}.${stderr && ` Its standard error ended with:\n${stderr}`}`;
    },
    close: () => transport.close(),
  };
}
