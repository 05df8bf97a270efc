/** The steps of a chat, apart from its tools. A client follows the chat by these ids. */
export const CHAT_STEPS = {
  /** Its `input` work item takes the next message, or null to end the chat. */
  user: 'chat:user',
  /** One model turn. */
  assistant: 'chat:assistant',
  /** A call out of order. It completes with the warning, or fails with `out_of_order`. */
  order: 'chat:order',
  start: 'guide:start',
} as const;
