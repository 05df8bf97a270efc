import { asText } from '../expressions/evaluate.ts';
import type { Json } from '../values/json.ts';
import type { ThreadEntry } from './model-turn.ts';

export type ThreadMessage = {
  role: 'user' | 'assistant' | 'tool';
  content: string;
  /** Who answered: one of the workflow's agents, or `a2a:NAME`. */
  agent?: string;
  tool_calls?: { name: string; arguments: Json }[];
  /** The tool whose result this is. */
  tool?: string;
};

/** An entry of a thread, as people read it. */
export function messagesOf(entry: ThreadEntry): ThreadMessage[] {
  if ('peer' in entry) {
    const { message = null, ...data } = entry.sent;
    const parts = [message, Object.keys(data).length > 0 ? data : null].filter((part) => part !== null);
    return [
      { role: 'user', content: parts.map((part) => asText(part)).join('\n') },
      { role: 'assistant', agent: `a2a:${entry.peer}`, content: asText(entry.result) },
    ];
  }
  const turns = entry.history.flatMap(({ turn, outcomes }): ThreadMessage[] => {
    const calls = turn.tool_calls.map(({ name, arguments: given }) => ({ name, arguments: given }));
    const results = calls.flatMap(({ name }, index): ThreadMessage[] => {
      const outcome = outcomes[index];
      if (!outcome) return [];
      return [
        { role: 'tool', tool: name, content: 'error' in outcome ? `Error: ${outcome.error}` : asText(outcome.value) },
      ];
    });
    return [
      { role: 'assistant', agent: entry.agent, content: turn.text, ...(calls.length > 0 && { tool_calls: calls }) },
      ...results,
    ];
  });
  return [{ role: 'user', content: entry.prompt }, ...turns];
}
