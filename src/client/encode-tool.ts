import type { Api, ToolSpec } from './types.ts'

/** A function tool as an API takes it. `fields` stand beside its name. */
export function encodeTool(
  api: Api,
  { name, description, parameters }: ToolSpec,
  fields?: object,
): Record<string, unknown> {
  if (api === 'messages') return { name, description, input_schema: parameters, ...fields }
  const own = { name, description, parameters, ...fields }
  return api === 'chat' ? { type: 'function', function: own } : { type: 'function', ...own }
}
