import type { ShardReport } from '../run/merge-shards.ts'
import type { Shard } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import type { Target } from '../settings/target.ts'

// What passes between the plugin in Vitest's main process and a target's tests in their worker.

declare module 'vitest' {
  interface ProvidedContext {
    toolEvalTarget: Target
    /** A flag, a variable or a Vitest filter narrows the target's own selection. */
    toolEvalNarrowed: boolean
    toolEvalShard: Shard | undefined
    /** In watch mode, the user's files whose cases are to run again. */
    toolEvalSaved: string[] | undefined
    /** Whether Vitest's UI is there to show conversations. */
    toolEvalUi: boolean
    /** Absent while tests are only being listed. */
    toolEvalRunFolder: string | undefined
  }

  interface TaskMeta {
    toolEval?: CaseResult
    /** On a shard's module, which a blob report carries to the merge. */
    toolEvalShard?: ShardReport
  }
}
