import { APIS, WIRE_FORMATS } from '../client/formats.ts'
import type { Api } from '../client/types.ts'
import { listAt, textAt, valueAt } from '../json.ts'

export type Body = Record<string, unknown>

/** The API that a path or an address belongs to, behind any prefix. */
export function apiOfRoute(route: string): Api | undefined {
  const path = `/${route}`.replace(/\/*([?#].*)?$/s, '')
  // The Assistants API has a route of this name too.
  if (path.includes('/threads/')) return undefined
  return APIS.find((api) => path.endsWith(WIRE_FORMATS[api].path))
}

const ANTHROPIC_BLOCK = /^(tool_use|tool_result|(redacted_)?thinking|image|document)$/

/** The API that a body was written for, when it shows. Plain messages suit two of them. */
export function apiOfBody(body: Body): Api | undefined {
  if (body.messages === undefined) return 'responses'
  const [messages, tools] = [listAt(body, 'messages'), listAt(body, 'tools')]
  const isChat =
    tools.some((tool) => valueAt(tool, 'function')) ||
    messages.some((one) => valueAt(one, 'tool_calls') || textAt(one, 'role') === 'tool')
  if (isChat) return 'chat'
  const isMessages =
    ['system', 'stop_sequences', 'anthropic_version'].some((key) => body[key]) ||
    tools.some((tool) => valueAt(tool, 'input_schema')) ||
    messages.some((one) =>
      listAt(one, 'content').some((block) => ANTHROPIC_BLOCK.test(textAt(block, 'type') ?? '')),
    )
  return isMessages ? 'messages' : undefined
}
