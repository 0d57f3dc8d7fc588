import { oneOf } from '../fields.ts'
import { setting } from '../setting.ts'

export const api = {
  api: setting(oneOf(['chat', 'messages', 'responses']).optional(), {
    value: 'chat|messages|responses',
    description: 'The API to speak. By default chat, and all three for the protocol suite.',
    shapesCases: true,
  }),
}
