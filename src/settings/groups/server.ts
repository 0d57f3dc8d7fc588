import { normalizeBaseUrl } from '../base-url.ts'
import { field, list, pairs, seconds, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

const address = field<string>('an address such as http://localhost:8000', (value) =>
  typeof value === 'string' ? normalizeBaseUrl(value) : undefined,
)

const key = field<string>('plain ASCII with no spaces; copy the key again', (value) =>
  typeof value === 'string' && /^[!-~]+$/.test(value) ? value : undefined,
)

export const server = {
  baseUrl: setting(address.optional(), {
    value: 'URL',
    description: 'Address of the server, with or without /v1.',
    shapesCases: true,
  }),
  model: setting(text().optional(), {
    value: 'NAME',
    description: 'Model to test. Needed only when the server has several.',
    shapesCases: true,
  }),
  apiKey: setting(key.optional(), {
    value: 'KEY',
    description: 'Key to send as a bearer token.',
    secret: true,
  }),
  header: setting(pairs('X-Team: evals', /^([\w-]+)\s*[:=]\s*([ -~]*)$/).optional(), {
    value: 'NAME:VALUE...',
    description: 'Extra HTTP headers.',
    secret: true,
  }),
  timeout: setting(seconds().optional(), {
    value: 'S',
    description: 'Longest silence allowed, in seconds. By default it grows with the prompt.',
    shapesCases: true,
  }),
  simulator: setting(toggle().default(false), {
    description: 'Test the built-in simulator in place of a server.',
    shapesCases: true,
  }),
  fault: setting(list(text()).optional(), {
    value: 'NAME...',
    description: 'Faults for the built-in simulator to show.',
    shapesCases: true,
  }),
}
