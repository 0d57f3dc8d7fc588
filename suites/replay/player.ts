import type { ToolSpec } from '../../src/client/types.ts'
import { exampleOf } from '../../src/example-value.ts'
import { compileJsonSchema } from '../../src/json-schema.ts'
import type { PlanContext, Player } from '../../src/run/suite.ts'
import type { ReplaySettings } from './definition.ts'
import { selectionOf } from './entries.ts'

/** Nobody knows the right reply to a log, so it gives a sound one: a call, and text after a result. */
export async function createPlayer(context: PlanContext<ReplaySettings>): Promise<Player> {
  const { entries = [], alwaysCalls = false } = context.settings.replay
    ? await selectionOf(context)
    : {}
  const logged = new Set([...new Set(entries.map(({ offered }) => offered))].flat())
  return ({ messages, tools = [], toolChoice }) => {
    if (tools.length === 0 || !tools.every(({ name }) => logged.has(name))) return undefined
    const { role, content } = messages.at(-1) ?? {}
    const asked = JSON.stringify(content ?? '')
    const named = tools.filter(({ name }) => asked.includes(name))
    const tool =
      role === 'tool' && !alwaysCalls && toolChoice !== 'required'
        ? undefined
        : [...named, ...tools].find(isEasy)
    if (!tool) return { content: 'This is a simulated answer.' }
    return { calls: [{ name: tool.name, arguments: JSON.stringify(argumentsFor(tool)) }] }
  }
}

const argumentsFor = ({ parameters }: ToolSpec): unknown =>
  exampleOf({ type: 'object', ...parameters })

/** Whether plain values fit its schema. */
function isEasy(tool: ToolSpec): boolean {
  try {
    return compileJsonSchema(tool.parameters, tool.name)(argumentsFor(tool)).length === 0
  } catch {
    return false
  }
}
