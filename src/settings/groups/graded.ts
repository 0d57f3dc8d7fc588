import { isRecord } from '../../json.ts'
import { decimal, field, integer, list, text, toggle, tokens } from '../fields.ts'
import { setting } from '../setting.ts'

const SCOPED_LIMIT = /^(ruler|mrcr|docvqa|terminal-bench)(?::([^=]+))?=(.+)$/

/** Keys become `suite` or `suite:tokens`, so that `ruler:4k` and `ruler:4096` are one. */
const suiteParallel = field<
  Record<string, number>,
  Record<string, number> | readonly string[] | string
>('a graded suite, perhaps a length, and a number, such as docvqa=32 or ruler:4k=64', (value) => {
  const entries = isRecord(value)
    ? Object.entries(value).map(([scope, limit]) => `${scope}=${limit}`)
    : [value].flat().flatMap((part) => String(part).split(/[\s,]+/))
  const limits: Record<string, number> = {}
  for (const entry of entries.filter(Boolean)) {
    const [, suite, typedLength, typedLimit] = SCOPED_LIMIT.exec(entry) ?? []
    const length = tokens().optional().safeParse(typedLength)
    const limit = integer(1, 1024).safeParse(typedLimit)
    if (!suite || !length.success || !limit.success) return undefined
    limits[length.data ? `${suite}:${length.data}` : suite] = limit.data
  }
  return limits
})

export const graded = {
  lengths: setting(list(tokens(512), /\s+|,(?!\d{3}(?![\dkm]))/i).optional(), {
    value: 'N...',
    description:
      'Prompt lengths in tokens for ruler and mrcr. By default 4k, 32k and 128k, or all of a dataset.',
  }),
  samples: setting(integer(1, 10_000).optional(), {
    value: 'N',
    description:
      'Generated prompts for each task and length. By default 30 for ruler and 10 for mrcr.',
  }),
  suiteParallel: setting(suiteParallel.optional(), {
    value: 'SUITE[:LENGTH]=N...',
    description: 'Cases in flight for one graded suite, or for its prompts up to a length.',
  }),
  rulerTasks: setting(list(text()).optional(), {
    value: 'NAME...',
    description: 'RULER tasks to run. By default all that need no corpus or have theirs.',
  }),
  corpus: setting(list(text(), /\n/).optional(), {
    value: 'PATH...',
    description: "Essays, SQuAD and HotpotQA files for RULER's essay and QA tasks.",
    shapesCases: true,
  }),
  mrcrTrim: setting(toggle().default(false), {
    description: 'Trim white space around an MRCR reply, which the published grader does not.',
    shapesCases: true,
  }),
  harborTasks: setting(text().optional(), {
    value: 'NAME|PATH',
    description: 'A Harbor dataset, or a folder of tasks, to run. By default terminal-bench@2.0.',
    shapesCases: true,
  }),
  harborTimeoutMultiplier: setting(decimal(0.01, 1000).optional(), {
    value: 'X',
    description: "Give Harbor's agent X times each task's time limit.",
    shapesCases: true,
  }),
  harborRerunTimeouts: setting(decimal(1, 1000).optional(), {
    value: 'X',
    description: 'Run a task whose agent timed out once more, with X times the limit.',
    shapesCases: true,
  }),
  harborArgs: setting(text().optional(), {
    value: 'WORDS',
    description: 'More words for each harbor run, such as "--env daytona".',
    shapesCases: true,
  }),
}
