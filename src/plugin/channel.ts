import type { CaseResult } from '../run/result.ts'
import type { Target } from '../settings/target.ts'

// What passes between the plugin in Vitest's main process and a target's tests in their worker.

declare module 'vitest' {
  interface ProvidedContext {
    toolEvalTarget: Target
    /** Absent while tests are only being listed. */
    toolEvalRunFolder: string | undefined
  }

  interface TaskMeta {
    toolEval?: CaseResult
  }
}
