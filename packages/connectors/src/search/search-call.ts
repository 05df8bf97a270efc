import type { PreparedCall } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import type { Deadlines } from '../deadlines.ts';
import { limitResult } from '../results/call-result.ts';

const SOURCE = 'The search';

/** `root` is the caller's workspace, which may not exist yet. */
export function prepareSearch(root: string, resultBytes: number, deadlines: Deadlines): PreparedCall {
  return {
    kind: 'prepared',
    policy: { annotatedSafe: true },
    send: (request) =>
      deadlines.run(SOURCE, request, async (signal) => {
        // Loaded on first use, since most workers never search.
        const { searchFiles } = await import('./search-files.ts');
        try {
          return limitResult(await searchFiles(request.arguments, root, signal), SOURCE, resultBytes);
        } catch (error) {
          if (error instanceof BelayError) return { kind: 'refused', code: error.code, message: error.message };
          throw error;
        }
      }),
  };
}
