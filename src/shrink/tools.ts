import { isRecord, listAt, textAt, valueAt } from '../json.ts'
import { type Body, type Path, type PathGroup, walk, without } from './paths.ts'

export function tools(body: Body): PathGroup[] {
  return listAt(body, 'tools').map((_, index) => [['tools', index]])
}

/** A tool's own fields, which Chat Completions keeps one level down. */
function definitions(body: Body): [Path, unknown][] {
  return listAt(body, 'tools').map((tool, index) => {
    const inner = valueAt(tool, 'function')
    return inner ? [['tools', index, 'function'], inner] : [['tools', index], tool]
  })
}

const NAMED_SCHEMAS = ['properties', '$defs', 'definitions', 'patternProperties']
const INNER_SCHEMAS = ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf']

function* schemasIn(schema: unknown, path: Path): Generator<[Path, Body]> {
  if (Array.isArray(schema)) {
    for (const [index, each] of schema.entries()) yield* schemasIn(each, [...path, index])
  }
  if (!isRecord(schema)) return
  yield [path, schema]
  for (const key of INNER_SCHEMAS) yield* schemasIn(schema[key], [...path, key])
  for (const key of NAMED_SCHEMAS) {
    for (const [name, each] of Object.entries(schema[key] ?? {})) {
      yield* schemasIn(each, [...path, key, name])
    }
  }
}

function schemas(body: Body): [Path, Body][] {
  return definitions(body).flatMap(([path, tool]) =>
    ['parameters', 'input_schema'].flatMap((key) => [
      ...schemasIn(valueAt(tool, key), [...path, key]),
    ]),
  )
}

/** Each parameter at any depth, with its entry in `required`. */
export function parameters(body: Body): PathGroup[] {
  return schemas(body).flatMap(([path, schema]) =>
    Object.keys(schema.properties ?? {}).map((name) => {
      const at = listAt(schema, 'required').indexOf(name)
      return [[...path, 'properties', name], ...(at < 0 ? [] : [[...path, 'required', at]])]
    }),
  )
}

/** Without these a tool or a schema is one that servers refuse, which would be another failure. */
const NEEDED = ['type', 'name', 'parameters', 'input_schema', 'properties', 'items', '$ref']
const UNIONS = ['anyOf', 'oneOf', 'allOf']

/** Descriptions, constraints, definitions and the like. */
export function keywords(body: Body): PathGroup[] {
  return [...definitions(body), ...schemas(body)].flatMap(([path, holder]) =>
    Object.keys(holder ?? {})
      .filter((key) => !NEEDED.includes(key) && !UNIONS.includes(key))
      .map((key) => [[...path, key]]),
  )
}

/** vLLM refuses an empty list of tools, and a choice among none. */
export function withoutEmptyTools(body: Body): Body {
  if (!Array.isArray(body.tools) || body.tools.length > 0) return body
  return without(body, [['tools'], ['tool_choice'], ['parallel_tool_calls']])
}

/** Counts references that lead nowhere: to a tool from `tool_choice`, and within a schema. */
export function flawsOfTools(body: Body): number {
  const chosen =
    textAt(body, 'tool_choice', 'function', 'name') ?? textAt(body, 'tool_choice', 'name')
  const offered = definitions(body).map(([, tool]) => tool)
  const dangling = offered.flatMap((tool) => {
    const root = valueAt(tool, 'parameters') ?? valueAt(tool, 'input_schema')
    return [...walk(root)].filter(
      ([path, target]) =>
        path.at(-1) === '$ref' &&
        typeof target === 'string' &&
        valueAt(root, ...target.split('/').slice(1)) === undefined,
    )
  })
  const isMissing = chosen !== null && !offered.some((tool) => textAt(tool, 'name') === chosen)
  return dangling.length + Number(isMissing)
}
