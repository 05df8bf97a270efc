import { isJsonList, isJsonObject, type Json } from '@belay/workflow-model';

/** A tool call, a child run, or a sub-agent's turn. */
const TOOL_CALL = /^(.*)tools(?:#\d+)?\[(\d+)\]\/(?:call|run_[^/]+|ask\/[^/[]+)$/s;

/**
 * An agent's tool calls carry its step's id. This tells them apart, by the tools that its latest turn asked for. A
 * sub-agent's turns are `STEP.ask_NAME`, and its own tools `STEP.ask_NAME.TOOL`.
 */
export class CallNames {
  readonly #asked = new Map<string, readonly Json[]>();

  noteTurn(path: string, result: Json): void {
    if (isJsonObject(result) && isJsonList(result.tool_calls))
      this.#asked.set(path.replace(/turn(#\d+)?$/, ''), result.tool_calls);
  }

  nameOf(step: string, path: string): string {
    const [, agent = '', index] = TOOL_CALL.exec(path) ?? [];
    const call = this.#asked.get(agent)?.[Number(index)];
    if (!isJsonObject(call) || typeof call.name !== 'string') return step;
    return `${this.nameOf(step, `${agent}turn`)}.${call.name}`;
  }
}
