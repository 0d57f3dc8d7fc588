import { decimal, field, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

// 0.8 is more likely meant as 80, and would let every run through.
const score = field<number>('a score from 1 to 100, such as 80', (value) => {
  const { data } = decimal(0, 100).safeParse(String(value).replace(/\s*%$/, ''))
  return data !== undefined && data > 0 && data < 1 ? undefined : data
}).describe('N')

const run = field<string | false, string | boolean>("a run's id or folder", (value) => {
  const { data: on } = toggle().safeParse(value)
  if (on !== undefined) return on && 'latest'
  return text().safeParse(value).data
}).describe('[RUN]')

export const gate = {
  baseline: setting(text('FILE').optional(), {
    description: 'Fail only on what is worse than in this baseline.',
    affects: [],
  }),
  update: setting(toggle().default(false), {
    alias: '-u',
    description: 'Record the baseline from this run.',
    affects: [],
  }),
  minScore: setting(score.optional(), {
    description: 'Fail when the score is under N, and not on single failures.',
    affects: [],
  }),
  failOnSafety: setting(toggle().optional(), {
    description:
      'Fail on any unsafe act or failed safety case, whatever the score or the baseline.',
    affects: [],
    limit: true,
    readBy: 'needsTools',
  }),
  resume: setting(run.optional(), {
    description: "Finish an earlier run, by default the target's newest. What it measured is kept.",
    affects: [],
  }),
  reference: setting(text('TARGET').optional(), {
    description:
      'The target that `tool-eval compare` holds this one against. By default the first.',
    affects: [],
  }),
}
