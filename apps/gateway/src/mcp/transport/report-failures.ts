import type { Server } from '@modelcontextprotocol/server';

/** MCP sends its failures with the status 200. This names each as OpenTelemetry's `error.type` does. */
export function reportFailures(server: Server, report: (type: string) => void): Server {
  const connect = server.connect.bind(server);
  server.connect = (transport) => {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      if ('error' in message) report(String(message.error.code));
      else if ('result' in message && message.result.isError === true) report('tool_error');
      return send(message, options);
    };
    return connect(transport);
  };
  return server;
}
