/** A problem in a document: what is wrong, where, and what to do next. */
export interface Diagnostic {
  readonly code: string;
  readonly message: string;
  readonly file: string | null;
  readonly line: number;
  readonly column: number;
  /** The place within the document, such as `nodes[2].params.path`. Empty for the whole. */
  readonly path: string;
  readonly hint: string | null;
}
