import { integer, list, text } from '../fields.ts'
import { setting } from '../setting.ts'

export const dataset = {
  dataset: setting(list(text(), /\n/).optional(), {
    value: 'PATH...',
    description: 'The data for a suite that reads any. With several suites, write SUITE=PATH.',
    shapesCases: true,
  }),
  limit: setting(integer(1, 100_000).optional(), {
    value: 'N',
    description: "Run an even, seeded sample of N of each suite's cases.",
  }),
}
