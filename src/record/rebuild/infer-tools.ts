import type { ToolSpec } from '../../client/types.ts'
import { isRecord, listAt, valueAt } from '../../json.ts'
import type { LoggedCall } from './read-message.ts'

type Schema = Record<string, unknown>

const MAX_DEPTH = 3
const INFERRED = 'A tool of this agent. Its earlier calls show how to use it.'

/**
 * The tools with which these calls could have been made. A tool that is missing, or whose arguments
 * were others in the logged version, gets a schema from its calls. Unchanged, it is the same list.
 */
export function toolsFor(
  calls: readonly LoggedCall[],
  known: readonly ToolSpec[],
): readonly ToolSpec[] {
  return calls.reduce((tools, { name, input }) => {
    const tool = tools.find((one) => one.name === name)
    const isInferred = !tool || tool.description === INFERRED
    if (!isInferred && fits(input, tool.parameters)) return tools
    const parameters = widen(isInferred ? tool?.parameters : undefined, input, 0)
    if (JSON.stringify(parameters) === JSON.stringify(tool?.parameters)) return tools
    const inferred = { name, description: INFERRED, parameters }
    return tool ? tools.map((one) => (one === tool ? inferred : one)) : tools.concat(inferred)
  }, known)
}

function fits(input: Schema, schema: Schema): boolean {
  return (
    Object.keys(input).every((key) => valueAt(schema, 'properties', key) !== undefined) &&
    listAt(schema, 'required').every((key) => String(key) in input)
  )
}

/** The narrowest schema that takes `value` and all that `schema` took. */
function widen(schema: Schema | undefined, value: unknown, depth: number): Schema {
  const type = Array.isArray(value) ? 'array' : typeof value
  if (value === null || depth > MAX_DEPTH || (schema && schema.type !== type)) return {}
  const inner = (known: unknown, part: unknown): Schema =>
    widen(isRecord(known) ? known : undefined, part, depth + 1)
  if (Array.isArray(value)) return { type, items: value.reduce(inner, schema?.items) ?? {} }
  if (!isRecord(value)) return { type }
  const known = new Map<string, unknown>(Object.entries(Object(schema?.properties)))
  for (const [key, part] of Object.entries(value)) known.set(key, inner(known.get(key), part))
  return { type, properties: Object.fromEntries(known) }
}
