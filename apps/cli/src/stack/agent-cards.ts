import {
  type AccessTokens,
  type AgentCards,
  CARD_PREFIX,
  readJson,
  type SecretMask,
  type ServerTools,
  type ToolRelay,
} from '@belay/runtime';
import type { Settings } from '@belay/settings';

/** A worker fetches an exposed agent's card. Without Redis there may be no way to ask one, so this process does it. */
export function openAgentCards(
  settings: Settings,
  workers: ToolRelay,
  secrets: SecretMask,
  tokens: AccessTokens,
): AgentCards & { close(): Promise<void> } {
  const open = async () =>
    (await import('@belay/connectors')).createCardReader(settings.agents, settings.limits.resultBytes, tokens);
  let own: ReturnType<typeof open> | undefined;
  return {
    async read(name, namespace) {
      if (settings.redisUrl !== undefined) return workers.listTools(CARD_PREFIX + name, namespace);
      own ??= open();
      const found = JSON.stringify(await (await own).profile(name, namespace));
      const masked: ServerTools = JSON.parse(JSON.stringify(secrets.value(readJson(found))));
      return masked;
    },
    close: async () => (await own)?.close(),
  };
}
