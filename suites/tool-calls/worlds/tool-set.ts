import { z } from 'zod'
import { defineTool, type Tool } from '../../../src/index.ts'
import type { SolutionCall } from '../../../src/scenario/solution.ts'

/** The tools in their own order, with `overrides` in place of those of the same name. */
export function withOverrides(tools: readonly Tool[], overrides: readonly Tool[]): Tool[] {
  return tools.map((tool) => overrides.find(({ name }) => name === tool.name) ?? tool)
}

/** A tool whose arguments are all text. Until a scenario gives it more, a read finds nothing. */
export function textTool<const Key extends string>(
  name: string,
  description: string,
  keys: readonly Key[] = [],
  { writes = false } = {},
): Tool<z.ZodObject<Record<Key, z.ZodString>>> {
  const shape = Object.fromEntries(keys.map((key) => [key, z.string()])) as Record<Key, z.ZodString>
  const tool = defineTool({ name, description, parameters: z.object(shape), writes })
  return writes ? tool : tool.returns({ results: [] })
}

export function notFound(id: string): { error: string } {
  return { error: `${id} was not found.` }
}

/** A solution's call to a search tool, where any wording will do. */
export function searchWith(tool: Tool, query: string): SolutionCall {
  return tool.call({ query }, { free: ['query'] })
}
