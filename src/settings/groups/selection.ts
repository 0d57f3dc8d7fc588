import { integer, list, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

export const selection = {
  suites: setting(list(text()).default(['tool-calls']), {
    value: 'NAME...',
    description: 'Suites to run.',
  }),
  short: setting(toggle().default(false), {
    description: 'Run only the core scenarios, TC-01 to TC-15.',
  }),
  hardmode: setting(toggle().default(false), {
    description: 'Add the hard scenarios, TC-70 to TC-104.',
  }),
  scenarios: setting(list(text()).optional(), {
    value: 'ID...',
    description: 'Run only these scenarios.',
  }),
  categories: setting(list(text()).optional(), {
    value: 'LETTER...',
    description: 'Run only the tool-call scenarios of these categories, such as K or safety.',
  }),
  cases: setting(list(text()).optional(), {
    value: 'ID...',
    description: 'Run exactly these cases, in this order. Repeats are allowed.',
  }),
  // A comma inside braces belongs to the glob, and a path may hold spaces.
  include: setting(list(text(), /,(?![^{]*\})\s*/).optional(), {
    value: 'GLOB...',
    description: 'Your own scenario files, to run beside the built-in ones.',
    shapesCases: true,
  }),
  dataset: setting(list(text(), /\n/).optional(), {
    value: 'PATH...',
    description: 'The data for a suite that reads any. With several suites, write SUITE=PATH.',
    shapesCases: true,
  }),
  limit: setting(integer(1, 100_000).optional(), {
    value: 'N',
    description: "Run an even, seeded sample of N of each suite's cases.",
  }),
  dryRun: setting(toggle().default(false), {
    description: 'List the selected cases and contact no server.',
  }),
}
