import { isRecord } from '../json.ts'
import type { Settings } from '../settings/schema.ts'
import { createRedactor, type Redact } from '../settings/secrets.ts'
import type { Call } from './proxy.ts'
import type { Body } from './routes.ts'

const KEY_NAME = /api.?key|(^|[-_])(key|sig|code)$|secret|passw|auth|credential|cookie|token$/i
/** Gateways take a key in the body, and a hosted tool has its own beside its address. */
const KEY_FIELD = /^(api_key|authorization(_token)?|(extra_)?headers)$/
/** A shorter key may be a plain word, which a prompt has to keep. */
const UNMISTAKABLE = 12

/** Hides the keys that a call carried, wherever else they show: servers echo them, and agents read them. */
export function keyHiders(
  call: Call,
  baseUrl: string,
): { inBody(body: Body): Body; inReply: Redact } {
  const query = new URLSearchParams(call.path.split('?')[1])
  const keys = [...Object.entries(call.request.headers), ...query]
    .filter(([name]) => KEY_NAME.test(name))
    .map(([, value]) => String(value).replace(/^\w+ /, ''))
  return {
    inReply: createRedactor({ baseUrl } as Settings, keys),
    inBody(body) {
      const bare = withoutKeyFields(body)
      for (const list of ['tools', 'mcp_servers']) {
        const entries = bare[list]
        if (Array.isArray(entries)) bare[list] = entries.map(withoutKeyFields)
      }
      const text = JSON.stringify(bare)
      const quoted = keys.filter((key) => key.length >= UNMISTAKABLE && text.includes(key))
      return createRedactor({} as Settings, quoted)(bare)
    },
  }
}

function withoutKeyFields(value: Body): Body {
  if (!isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).filter(([name]) => !KEY_FIELD.test(name)))
}
