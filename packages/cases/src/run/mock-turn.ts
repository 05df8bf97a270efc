import { judgeTurn, offerAgent, offerOwnTool, offerServerTool, offerWorkflow, toolboxOf } from '@belay/engine';
import { didYouMean, listNames, quote, type TurnRequest, type TurnResult } from '@belay/workflow-model';
import type { Mock } from '../file/schema.ts';
import type { KnownTools } from './known-tools.ts';

/**
 * The turn's result if a model had said what the mock says, by the rules of a real run. A string is an error message
 * about the mock.
 */
export function mockTurn(mock: Mock, request: TurnRequest, tools: KnownTools, agentTurns: number): TurnResult | string {
  const asked = mock.tool_calls ?? [];
  const toolbox = toolboxOf(
    request.tools.flatMap((tool) => {
      if (tool.kind === 'a2a') return [offerAgent(tool.agent, { description: '', skills: [] })];
      if (tool.kind === 'workflow') return [offerWorkflow(tool.workflow, '', { type: 'object' })];
      if (tool.kind !== 'mcp') return [offerOwnTool(tool)];
      const { server } = tool;
      // There is no server to list the tools of `server.*`, so it is taken to have each tool that the mock calls on it.
      const called = asked.flatMap(({ name }) =>
        name.startsWith(`${server}__`) ? [name.slice(server.length + 2)] : [],
      );
      const names = tool.tool === null ? called : [tool.tool];
      return names.map((name) => offerServerTool(server, name, '', tools.inputSchema(server, name)));
    }),
  );
  // A case may write `server__tool` even where that name has to be changed to suit the providers.
  for (const tool of toolbox.values()) {
    const plain = tool.choice?.kind === 'tool' ? `${tool.choice.server}__${tool.choice.tool}` : tool.name;
    if (!toolbox.has(plain)) toolbox.set(plain, tool);
  }
  const stranger = asked.find(({ name, problem }) => problem === undefined && !toolbox.has(name));
  if (stranger) {
    const open = request.tools.flatMap((tool) =>
      tool.kind === 'mcp' && tool.tool === null ? [`${tool.server}__*`] : [],
    );
    const known = [...toolbox.keys(), ...open];
    const hint = didYouMean(stranger.name, toolbox.keys()) ?? `It has: ${listNames(known) || 'none'}.`;
    return `The agent has no tool ${quote(stranger.name)}. ${hint}`;
  }
  const toolCalls = asked.map(({ name, arguments: given = {} }, index) => ({
    id: `call_${request.history.length + 1}_${index + 1}`,
    name,
    arguments: given,
  }));
  const said = {
    model: [request.model].flat()[0] ?? 'default',
    text: textOf(mock),
    toolCalls,
    cut: null,
    messages: [],
  };
  const turn = judgeTurn(
    request,
    { ...said, outputTokens: mock.tokens ?? mock.usage?.output_tokens ?? 0 },
    toolbox,
    agentTurns,
  );
  const calls = turn.tool_calls.map((call, index) => {
    const problem = asked[index]?.problem;
    const { route: _route, ...unrouted } = call;
    return problem === undefined ? call : { ...unrouted, choice: null, transfer_to: null, problem };
  });
  return { ...turn, tool_calls: calls };
}

function textOf({ text, answer, result }: Mock): string {
  if (typeof result === 'string') return result;
  const value = answer === undefined ? result : answer;
  return value === undefined ? (text ?? '') : JSON.stringify(value);
}
