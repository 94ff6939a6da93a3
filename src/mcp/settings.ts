/** An entry under `mcp_servers`. `tools` are the server's own names for those that agents may be granted. */
export type RemoteSettings = { tools: string[]; timeoutMs: number } & (
  | { command: string; args: string[]; cwd: string }
  | { url: string; token: string | undefined }
);

/** No built-in tool has two underscores in a row, so a server cannot take the place of one. */
export function remoteToolName(server: string, tool: string): string {
  return `${server}__${tool.replace(/[^\w-]/g, '_')}`;
}

export function remoteToolNames(servers: Record<string, RemoteSettings>): string[] {
  return Object.entries(servers).flatMap(([server, { tools }]) => tools.map((tool) => remoteToolName(server, tool)));
}
