import { text } from '../fields.ts'
import { setting } from '../setting.ts'

export const comparison = {
  reference: setting(text().optional(), {
    value: 'TARGET',
    description:
      'The target that `tool-eval compare` holds this one against. By default the first.',
  }),
}
