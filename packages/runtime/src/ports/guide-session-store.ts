export interface GuideSessionKey {
  readonly namespace: string;
  readonly guideId: string;
  /** A hash of the principal's id. */
  readonly caller: string;
}

/** What is remembered of each caller of a guide's MCP endpoint, as JSON text. */
export interface GuideSessionStore {
  read(key: GuideSessionKey): Promise<{ version: number; state: string } | null>;
  /** False if someone has written since `version` was read. Version 0 stands for no row. */
  replace(key: GuideSessionKey, version: number, state: string): Promise<boolean>;
}
