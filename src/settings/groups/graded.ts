import { entriesIn, field, integer, list, tokens } from '../fields.ts'
import { setting } from '../setting.ts'

const SCOPED_LIMIT = /^([a-z][a-z\d-]*)(?::([^=]+))?=(.+)$/

/** Keys become `suite` or `suite:tokens`, so that `4k` and `4096` are one. */
const suiteParallel = field<
  Record<string, number>,
  Record<string, number> | readonly string[] | string
>('a graded suite, perhaps a length, and a number, as in SUITE=32 or SUITE:4k=64', (value) => {
  const limits: Record<string, number> = {}
  for (const entry of entriesIn(value, /[\s,]+/).filter(Boolean)) {
    const [, suite, typedLength, typedLimit] = SCOPED_LIMIT.exec(entry) ?? []
    const length = tokens().optional().safeParse(typedLength)
    const limit = integer(1, 1024).safeParse(typedLimit)
    if (!suite || !length.success || !limit.success) return undefined
    limits[length.data ? `${suite}:${length.data}` : suite] = limit.data
  }
  return limits
}).describe('SUITE[:LENGTH]=N...')

export const graded = {
  lengths: setting(list(tokens(512), /\s+|,(?!\d{3}(?![\dkm]))/i).optional(), {
    description: 'Prompt lengths in tokens. By default 4k, 32k and 128k, or all of a dataset.',
    affects: ['resume', 'selection'],
    readBy: 'byLength',
  }),
  samples: setting(integer(1, 10_000).optional(), {
    description: "Generated prompts for each task and length. By default the suite's own number.",
    affects: ['resume', 'selection'],
    readBy: 'byLength',
  }),
  suiteParallel: setting(suiteParallel.optional(), {
    description: 'Cases in flight for one graded suite, or for its prompts up to a length.',
    affects: ['resume', 'selection'],
    readBy: 'graded',
  }),
}
