import { z } from 'zod'
import type { ToolSpec } from '../client/types.ts'
import { UsageError } from '../errors.ts'
import { tryParseJson, valueAt } from '../json.ts'
import type { SolutionCall } from './solution.ts'

export interface ToolOptions<Schema extends z.ZodObject> {
  name: string
  description: string
  /** Arguments outside it are a schema violation, unless it is a `z.looseObject`. */
  parameters: Schema
  /** It changes the world, so a call that the scenario did not expect fails the case. */
  writes?: boolean
}

/** What a mock tool answers: a JSON value or a string. `{ error }` stands for a failure. */
export type ToolResult = object | string | number | boolean | null

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  readonly name: string
  readonly writes: boolean
  readonly parameters: Schema
  /** The same tool with this result, or with a function that gives one from the arguments. */
  returns(result: (args: z.output<Schema>) => ToolResult | Promise<ToolResult>): Tool<Schema>
  returns(result: ToolResult): Tool<Schema>
  /** A call for a reference solution. `free` names the arguments that any wording satisfies. */
  call(args: z.input<Schema>, options?: { free?: string[] }): SolutionCall
  /** The tool as a request offers it. */
  spec(): ToolSpec
  /** Gives the mock's result for valid arguments. */
  run(args: Record<string, unknown>): ToolResult | Promise<ToolResult>
}

/** Defines a mock tool. Until `returns` gives it a result, it answers `{ ok: true }`. */
export function defineTool<Schema extends z.ZodObject>(options: ToolOptions<Schema>): Tool<Schema> {
  const { name, description, writes = false } = options
  if (!/^[\w-]{1,64}$/.test(name)) {
    throw new UsageError(`The tool name "${name}" must be 1 to 64 letters, digits, _ or -.`)
  }
  if (typeof options.parameters?.strict !== 'function') {
    throw new UsageError(
      `The parameters of the tool ${name} must be a zod 4 object: z.object({…}).`,
    )
  }
  const parameters = (
    options.parameters.def.catchall ? options.parameters : options.parameters.strict()
  ) as Schema
  let spec: ToolSpec | undefined

  const withResult = (result: unknown): Tool<Schema> => ({
    name,
    writes,
    parameters,
    returns: withResult,
    call: (args, { free } = {}) => ({ tool: name, args, free }),
    spec: () => {
      spec ??= { name, description, parameters: toJsonSchema(parameters) }
      return spec
    },
    run: (args) => (typeof result === 'function' ? result(parameters.parse(args)) : result),
  })
  return withResult({ ok: true })
}

/** A mock's result as the model reads it. */
export function textOfResult(result: unknown): string {
  return typeof result === 'string' ? result : JSON.stringify(result ?? null)
}

/** JSON Schema without the parts that only cost prompt tokens. */
export function toJsonSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
      if (jsonSchema.format) delete jsonSchema.pattern
    },
  })
  return rest
}

/** Says how arguments break a tool's schema, if they do. Nothing is coerced. */
export function checkArguments(tool: Tool, args: Record<string, unknown>): string | undefined {
  const issues = tool.parameters.safeParse(args).error?.issues
  if (!issues) return undefined
  const problems = issues.slice(0, 4).map((issue) => {
    const path = issue.path.map(String)
    const value = valueAt(args, ...path)
    if (path.length === 0) return issue.message
    if (value === undefined) return `${path.join('.')} is missing`
    const quoted =
      issue.code.startsWith('invalid_') &&
      typeof value === 'string' &&
      tryParseJson(value) !== undefined
    const hint = quoted ? " (it is JSON inside a string, which points at the server's parser)" : ''
    return `${path.join('.')}: ${issue.message}${hint}`
  })
  return `the arguments of ${tool.name} break its schema: ${problems.join('; ')}`
}
