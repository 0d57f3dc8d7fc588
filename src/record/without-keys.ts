import { isRecord } from '../json.ts'
import { keepFields, mapStrings } from '../json-as-written.ts'
import type { Settings } from '../settings/schema.ts'
import { createRedactor, type Redact } from '../settings/secrets.ts'
import type { ProxiedRequest } from './proxy.ts'
import type { Body } from './routes.ts'

const KEY_NAME = /api.?key|(^|[-_])(key|sig|code)$|secret|passw|auth|credential|cookie|token$/i
/** Gateways take a key in the body, and a hosted tool has its own beside its address. */
const KEY_FIELD =
  /api.?key|access.?key|secret|passw|credential|^authorization|cookie|headers?$|^(key|token|auth)$|(access|auth|session|bearer|refresh|api|hf|_ad).?token$/i
/** These hold the user's own names, such as a tool's argument that is called `password`. */
const USERS_OWN =
  /^(messages|input|system|function|parameters|input_schema|output_config|text|format|functions|structured_outputs|guided_json|json_schema|response_format|chat_template_kwargs|documents|logit_bias)$/
/** A shorter key may be a plain word, which a prompt has to keep. */
const UNMISTAKABLE = 12

/** Hides the keys that a call carried, wherever else they show: servers echo them, and agents read them. */
export function keyHiders(
  call: ProxiedRequest,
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
      const text = JSON.stringify(bare)
      const quoted = keys.filter((key) => key.length >= UNMISTAKABLE && text.includes(key))
      return mapStrings(bare, createRedactor({} as Settings, quoted))
    },
  }
}

export function withoutKeyFields<T>(value: T): T {
  if (Array.isArray(value)) return (value.some(isRecord) ? value.map(withoutKeyFields) : value) as T
  if (!isRecord(value)) return value
  const kept = keepFields(value, (name) => !KEY_FIELD.test(name))
  for (const [name, part] of Object.entries(kept)) {
    if (!USERS_OWN.test(name)) kept[name] = withoutKeyFields(part)
  }
  return kept as T
}
