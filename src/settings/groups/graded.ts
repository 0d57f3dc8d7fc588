import { integer, list, namedNumbers, tokens } from '../fields.ts'
import { SUITE_NAME, setting } from '../setting.ts'

/** `suite` or `suite:tokens`, so that `4k` and `4096` are one. */
function scopeOf(typed: string): string | undefined {
  const [, suite, typedLength] = typed.match(`^(${SUITE_NAME})(?::(.+))?$`) ?? []
  const { success, data: length } = tokens().optional().safeParse(typedLength)
  if (!success) return undefined
  return length ? `${suite}:${length}` : suite
}

const suiteParallel = namedNumbers(
  'a graded suite, perhaps a length, and a number, as in SUITE=32 or SUITE:4k=64',
  /[\s,]+/,
  integer(1, 1024),
  scopeOf,
).describe('SUITE[:LENGTH]=N...')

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
