import { list, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

export const selection = {
  suites: setting(list(text()).default(['tool-calls']), {
    value: 'NAME...',
    description: 'Suites to run.',
  }),
  short: setting(toggle().default(false), {
    description: 'Run only the core scenarios, TC-01 to TC-15.',
  }),
  scenarios: setting(list(text()).optional(), {
    value: 'ID...',
    description: 'Run only these scenarios.',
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
}
