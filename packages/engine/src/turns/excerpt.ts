/** The start of what a model or a provider said. It never ends inside a word, since half a secret escapes masking. */
export function excerpt(text: string, longest: number): string {
  return text.length <= longest ? text : `${text.slice(0, longest).replace(/[\w+/=.%~-]+$/, '')}…`;
}
