import { integer, seconds, text } from '../fields.ts'
import { setting } from '../setting.ts'

export const stability = {
  soakRequests: setting(integer(1, 100_000).optional(), {
    value: 'N',
    description: 'Requests of mixed traffic in a soak. By default 200.',
  }),
  soakDuration: setting(seconds().optional(), {
    value: 'TIME',
    description: 'Soak for this long, such as 8h, in place of a number of requests.',
    shapesCases: true,
  }),
  soakFile: setting(text().optional(), {
    value: 'FILE',
    description: 'Your own request bodies, as JSON Lines, to mix into a soak.',
    shapesCases: true,
  }),
}
