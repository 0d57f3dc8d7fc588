import { normalizeBaseUrl } from '../base-url.ts'
import { field, list, oneOf, pairs, seconds, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

const address = field<string>('an address such as http://localhost:8000', (value) =>
  typeof value === 'string' ? normalizeBaseUrl(value) : undefined,
).describe('URL')

const key = field<string>('plain ASCII with no spaces; copy the key again', (value) =>
  typeof value === 'string' && /^[!-~]+$/.test(value) ? value : undefined,
).describe('KEY')

/** The value of `launch` that stands for the recipe's own command. */
export const RECIPE_COMMAND = 'recipe'

const metricsAddress = field<string>(
  'an address such as http://localhost:8000/metrics, with no password or query',
  (value) => {
    if (typeof value !== 'string') return undefined
    const url = URL.parse(value.includes('://') ? value : `http://${value}`)
    if (!url || !/^https?:$/.test(url.protocol)) return undefined
    if (url.username || url.password || url.search) return undefined
    return `${url.origin}${url.pathname.replace(/^\/(v1\/?)?$/, '/metrics')}`
  },
).describe('URL')

export const server = {
  baseUrl: setting(address.optional(), {
    description: 'Address of the server, with or without /v1.',
    affects: ['rerun', 'resume'],
  }),
  model: setting(text('NAME').optional(), {
    description: 'Model to test. Needed only when the server has several.',
    affects: ['rerun', 'baseline', 'resume'],
  }),
  apiKey: setting(key.optional(), {
    description: 'Key to send as a bearer token.',
    secret: true,
    affects: ['resume'],
  }),
  header: setting(pairs('X-Team: evals', /^([\w-]+)\s*[:=]\s*([ -~]*)$/).optional(), {
    value: 'NAME:VALUE...',
    description: 'Extra HTTP headers.',
    secret: true,
    affects: ['resume'],
  }),
  api: setting(oneOf(['chat', 'messages', 'responses']).optional(), {
    description: 'The API to speak. By default chat, and all three for the protocol suite.',
  }),
  timeout: setting(seconds().optional(), {
    description: 'Longest silence allowed, in seconds. By default it grows with the prompt.',
    affects: ['rerun', 'baseline'],
  }),
  wait: setting(seconds().optional(), {
    description:
      'Wait this long for a server that is still loading. After a launch, 30m by default.',
    affects: [],
  }),
  metricsUrl: setting(metricsAddress.optional(), {
    description: "The server's Prometheus page, when it is not /metrics beside the API.",
    affects: ['rerun', 'resume'],
  }),
  recipe: setting(text('FILE').optional(), {
    description: 'A sparkrun or spark-vllm-docker recipe that gives the port, model and window.',
    affects: ['rerun', 'baseline', 'resume'],
  }),
  launch: setting(text('COMMAND').optional(), {
    description: `Start the server with this shell command, and stop it afterwards. "${RECIPE_COMMAND}" is the recipe's own.`,
    affects: ['rerun', 'baseline', 'resume'],
  }),
  simulator: setting(toggle().default(false), {
    description: 'Test the built-in simulator in place of a server.',
    affects: ['rerun', 'baseline', 'resume'],
  }),
  fault: setting(list(text('NAME')).optional(), {
    description: 'Faults for the built-in simulator to show.',
    affects: ['rerun', 'baseline', 'resume'],
  }),
}
