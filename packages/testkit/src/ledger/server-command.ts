/** How to start a server over stdio, as it is written under `mcp_servers`. */
export interface ServerCommand {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}
