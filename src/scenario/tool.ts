import { z } from 'zod'
import type { ToolSpec } from '../client/types.ts'
import { UsageError } from '../errors.ts'
import { isRecord, valueAt } from '../json.ts'
import { compileJsonSchema, quotedJsonHint } from '../json-schema.ts'
import type { SolutionCall } from './solution.ts'

export interface ToolOptions<Schema> {
  name: string
  description: string
  /**
   * A zod object, outside which no argument is allowed unless it is a `z.looseObject`. Or a JSON
   * Schema, which goes out exactly as written.
   */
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
export function defineTool<Schema extends z.ZodObject>(options: ToolOptions<Schema>): Tool<Schema>
export function defineTool(options: ToolOptions<Record<string, unknown>>): Tool
export function defineTool(options: ToolOptions<unknown>): Tool {
  const { name, description, writes = false } = options
  if (!/^[\w./:-]{1,128}$/.test(name)) {
    throw new UsageError(`The tool name "${name}" must be 1 to 128 letters, digits or _ - . / :`)
  }
  const written = isJsonSchema(options.parameters) ? options.parameters : undefined
  const parameters = written ? checkedBy(written, name) : strictly(options.parameters, name)
  let spec: ToolSpec | undefined

  const withResult = (result: unknown): Tool => ({
    name,
    writes,
    parameters,
    returns: withResult,
    call: (args, { free } = {}) => ({ tool: name, args, free }),
    spec: () => {
      spec ??= { name, description, parameters: written ?? toJsonSchema(parameters) }
      return spec
    },
    run: (args) => (typeof result === 'function' ? result(parameters.parse(args)) : result),
  })
  return withResult({ ok: true })
}

function isJsonSchema(value: unknown): value is Record<string, unknown> {
  // A bare shape, such as { city: z.string() }, would otherwise pass for a schema that allows all.
  const isZod = (part: unknown): boolean => typeof valueAt(part, 'safeParse') === 'function'
  if (!isRecord(value) || [value, ...Object.values(value)].some(isZod)) return false
  return [value.type ?? 'object'].flat().includes('object')
}

function checkedBy(schema: object, name: string): z.ZodObject {
  const check = compileJsonSchema(schema, `the tool ${name}`)
  return z.looseObject({}).superRefine((args, context) => {
    for (const problem of check(args)) context.addIssue(problem)
  })
}

function strictly(parameters: unknown, name: string): z.ZodObject {
  if (valueAt(parameters, 'def', 'type') !== 'object') {
    throw new UsageError(
      `The parameters of the tool ${name} must be a zod 4 object, z.object({…}), or a JSON Schema of type "object".`,
    )
  }
  const schema = parameters as z.ZodObject
  return schema.def.catchall ? schema : schema.strict()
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
    const hint = issue.code.startsWith('invalid_') ? quotedJsonHint(value) : ''
    return `${path.join('.')}: ${issue.message}${hint}`
  })
  return `the arguments of ${tool.name} break its schema: ${problems.join('; ')}`
}
