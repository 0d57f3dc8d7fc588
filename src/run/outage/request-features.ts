import { isRecord, tryParseJson } from '../../json.ts'
import { shorten } from '../../text/format.ts'
import type { SentRequest } from '../request-log.ts'

const LONG_BODY = 256 * 1024
const MAX_DEPTH = 32
const SCHEMA_FIELDS = ['parameters', 'input_schema', 'schema']
/** Their keys are names that the request's author chose. */
const NAMED_MEMBERS = ['properties', '$defs', 'definitions', 'patternProperties']
/** These hold data, in which any key is as good as another. */
const DATA_FIELDS = ['default', 'const', 'enum', 'examples', 'logit_bias', 'metadata']
/** Their values choose a path through the server. */
const CHOICES = ['role', 'type', 'tool_choice']

/** The fields and schema keywords that a request uses, such as `tools[].function.strict: true`. */
export function featuresOf({ body }: SentRequest): Set<string> {
  if (body.length > LONG_BODY) return new Set(['a body of over 256 kB'])
  const features = new Set<string>()

  function visit(value: unknown, path: string, key: string, depth: number): void {
    if (depth > MAX_DEPTH) return
    if (Array.isArray(value) && value.length > 0 && !DATA_FIELDS.includes(key)) {
      for (const item of value) visit(item, `${path}[]`, '', depth + 1)
    } else if (isRecord(value) && !DATA_FIELDS.includes(key) && key !== 'input') {
      const isSchema = SCHEMA_FIELDS.includes(key) || path.startsWith('schema')
      for (const [name, inner] of Object.entries(value)) {
        if (NAMED_MEMBERS.includes(key)) visit(inner, 'schema', '', depth + 1)
        else visit(inner, `${isSchema ? 'schema.' : path && `${path}.`}${name}`, name, depth + 1)
      }
    } else {
      const isChoice = typeof value === 'boolean' || CHOICES.includes(key)
      features.add(shorten(isChoice ? `${path}: ${JSON.stringify(value)}` : path, 80))
    }
  }

  visit(tryParseJson(body), '', '', 0)
  return features
}
