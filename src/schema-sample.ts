import { isRecord, listAt, numberAt, valueAt } from './json.ts'

/** A small value that fits a plain JSON Schema. */
export function sampleOf(schema: unknown): unknown {
  if (!isRecord(schema)) return null
  const fixed = schema.const ?? valueAt(schema, 'enum', 0)
  if (fixed !== undefined) return fixed
  const branch = valueAt(schema, 'anyOf', 0) ?? valueAt(schema, 'oneOf', 0)
  if (branch) return sampleOf(branch)
  switch ([schema.type].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        listAt(schema, 'required')
          .map(String)
          .map((key) => [key, sampleOf(valueAt(schema, 'properties', key))]),
      )
    case 'array':
      return [sampleOf(schema.items)]
    case 'string':
      return 'text'
    case 'integer':
    case 'number':
      return numberAt(schema, 'minimum') ?? 1
    case 'boolean':
      return true
    default:
      return null
  }
}
