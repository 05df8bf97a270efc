import type { Account } from '../processes/run.ts';

/** A program that Belay uses where it is installed, and installs where it is not. */
export interface Program {
  /** As messages name it, such as "PostgreSQL 15 or later". */
  readonly title: string;
  /** A folder counts only if it holds all of these, at one version. */
  readonly commands: readonly [string, ...string[]];
  /** Default: `--version`. */
  readonly versionFlag?: string;
  accepts(major: number): boolean;
  /** Where to look after PATH. */
  usualFolders(): Promise<readonly string[]>;
  /** `conda` and `debian` are left out where they have no build that fits. */
  readonly packages: { readonly conda?: string; readonly debian?: string; readonly homebrew: string };
  /** Who must be able to run it, if not this process's own user. */
  readonly account?: Account | undefined;
}
