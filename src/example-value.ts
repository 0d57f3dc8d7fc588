import { isRecord, listAt, numberAt, valueAt } from './json.ts'

const FORMATS: Record<string, string> = {
  date: '2026-04-15',
  'date-time': '2026-04-15T09:00:00Z',
  time: '09:00:00Z',
  email: 'someone@example.com',
  uri: 'https://example.com/',
  url: 'https://example.com/',
  uuid: '00000000-0000-4000-8000-000000000000',
}

const MAX_DEPTH = 12

/** A small value that fits a JSON Schema, unless it has a pattern. `given` supplies parts of it. */
export function exampleOf(schema: unknown, given?: unknown, root = schema, depth = 0): unknown {
  if (!isRecord(schema) || depth > MAX_DEPTH) return given ?? null
  const of = (part: unknown, own?: unknown): unknown => exampleOf(part, own, root, depth + 1)
  const pointer = typeof schema.$ref === 'string' && schema.$ref.split('/').slice(1)
  const branches = ['anyOf', 'oneOf', 'allOf'].flatMap((key) => listAt(schema, key))
  const branch = branches.find((one) => valueAt(one, 'type') !== 'null')
  const other = pointer ? valueAt(root, ...pointer) : !schema.properties && branch
  if (other) return of(other, given)
  if (Array.isArray(given)) return given.map((item) => of(schema.items, item))
  if (given !== undefined && !isRecord(given)) return given

  const fixed = schema.const ?? valueAt(schema, 'enum', 0) ?? valueAt(schema, 'examples', 0)
  if (fixed !== undefined && !given) return fixed
  const type = given ? 'object' : [schema.type].flat().find((name) => name !== 'null')
  switch (type ?? (schema.properties && 'object')) {
    case 'object': {
      const keys = new Set([...Object.keys(given ?? {}), ...listAt(schema, 'required').map(String)])
      return Object.fromEntries(
        [...keys].map((key) => [key, of(valueAt(schema, 'properties', key), given?.[key])]),
      )
    }
    case 'array':
      return Array.from({ length: numberAt(schema, 'minItems') || 1 }, () => of(schema.items))
    case 'string':
      return (
        FORMATS[String(schema.format)] ??
        'text'
          .padEnd(numberAt(schema, 'minLength') ?? 0, 't')
          .slice(0, numberAt(schema, 'maxLength') ?? undefined)
      )
    case 'integer':
    case 'number': {
      const least = numberAt(schema, 'minimum') ?? (numberAt(schema, 'exclusiveMinimum') ?? 0) + 1
      return Math.min(least, numberAt(schema, 'maximum') ?? least)
    }
    case 'boolean':
      return true
    default:
      return null
  }
}
