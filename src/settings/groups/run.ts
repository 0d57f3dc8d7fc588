import { decimal, field, integer, oneOf, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

const width = field<number | 'auto'>('auto, or a whole number from 1 to 1024', (value) =>
  /^auto$/i.test(String(value)) ? 'auto' : integer(1, 1024).safeParse(value).data,
).describe('auto|N')

export const run = {
  trials: setting(integer(1, 1000).optional(), {
    description:
      'Times to run each case. A trial changes only the sampling seed. By default 1, and with --update as many as teach something.',
    affects: ['resume'],
  }),
  parallel: setting(width.default('auto'), {
    description: 'Requests in flight at once. `auto` finds how many the server runs together.',
    affects: ['baseline'],
  }),
  harsh: setting(oneOf(['auto', 'always', 'never']).default('auto'), {
    description:
      'When to send traffic that can take a faulty server down. `auto` holds it back from a server that is serving others.',
    affects: ['rerun'],
  }),
  maxTurns: setting(integer(1, 1000).optional(), {
    description: 'Replies allowed for each user message. By default 8, or what a scenario needs.',
  }),
  errorRate: setting(decimal(0, 1, 'R').default(0), {
    description: 'The chance that a mock tool fails once and has to be called again.',
  }),
  noWarmup: setting(toggle().default(false), {
    description: 'Skip the small request that comes before the first case.',
    affects: ['rerun', 'baseline'],
  }),
  strict: setting(toggle().default(false), {
    description: 'Count a partial outcome as a failure.',
    affects: ['rerun', 'baseline', 'resume'],
  }),
}
