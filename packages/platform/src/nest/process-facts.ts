/** The address at which others reach this installation. */
export class PublicUrl {
  readonly #configured: string;
  #bound: string | null = null;

  constructor(configured: string) {
    this.#configured = configured;
  }

  /** `settings.publicUrl`, with the port that the system chose in place of port 0. */
  readonly get = (): string => (this.#configured.endsWith(':0') && this.#bound) || this.#configured;

  listensAt(url: string | null): void {
    this.#bound = url;
  }
}

/** Which runs this process works on. */
export abstract class OwnRuns {
  /** Null for any run. A command such as `belay run` works only on the topmost runs listed here, and their descendants. */
  abstract readonly roots: Set<string> | null;
}
