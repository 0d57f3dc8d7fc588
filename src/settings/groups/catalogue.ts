import { decimal, list, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

export const catalogue = {
  hardmode: setting(toggle().default(false), {
    description: 'Add the hard scenarios, TC-70 to TC-104.',
  }),
  categories: setting(list(text()).optional(), {
    value: 'LETTER...',
    description: 'Run only the tool-call scenarios of these categories, such as K or safety.',
  }),
  dryRun: setting(toggle().default(false), {
    description: 'List the selected cases and contact no server.',
  }),
  errorRate: setting(decimal(0, 1).default(0), {
    value: 'R',
    description: 'The chance that a mock tool fails once and has to be called again.',
    shapesCases: true,
  }),
}
