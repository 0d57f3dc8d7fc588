import { encodeTool } from '../client/encode-tool.ts'
import type { Api } from '../client/types.ts'
import { groupBy } from '../group-by.ts'
import type { Body } from '../shrink/paths.ts'
import type { AgentTool } from './profile.ts'

/** Functions as an API lists them, each with these `fields`. */
export function encodeTools(api: Api, tools: readonly AgentTool[], fields: Body = {}): Body[] {
  const encode = (tool: AgentTool): Body => encodeTool(api, tool, fields)
  return [...groupBy(tools, ({ namespace }) => namespace)].flatMap(([name, members]) =>
    name
      ? {
          type: 'namespace',
          name,
          description: `The tools of ${name}.`,
          tools: members.map(encode),
        }
      : members.map(encode),
  )
}
