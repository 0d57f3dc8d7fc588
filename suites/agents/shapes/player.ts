import { PROFILES } from '../../../src/agents/index.ts'
import type { Message } from '../../../src/client/types.ts'
import { obey } from '../../../src/dictation/instructions.ts'
import type { ModelTurn, Player } from '../../../src/run/suite.ts'
import { readArguments, TITLE_QUESTION, taskOf } from './scripts.ts'

const TASKS = Object.values(PROFILES).map((agent) => ({ agent, task: taskOf(agent) }))
const SIDE_CALLS = Object.values(PROFILES)
  .flatMap(({ sideRequests }) => sideRequests)
  .flatMap(({ expects }) => (expects.is === 'call' ? expects : []))
/** No conversation of an agent's is longer. */
const MAX_MESSAGES = 16
const TITLE = 'Blank login page'

const call = (name: string, args: object): ModelTurn => ({
  calls: [{ name, arguments: JSON.stringify(args) }],
})

export const playShapes: Player = (request) => {
  const { messages, responseFormat } = request
  if (messages.length > MAX_MESSAGES) return undefined
  const textsOf = (role: Message['role']): string[] =>
    messages.filter((one) => one.role === role).map(({ content }) => String(content))
  const asked = textsOf('user').join('\n')
  if (asked.includes(TITLE_QUESTION)) {
    return { content: responseFormat ? JSON.stringify({ title: TITLE }) : TITLE }
  }
  const side = SIDE_CALLS.find(({ question }) => asked.includes(question))
  if (side) return call(side.tool.name, side.args)
  const { agent } = TASKS.find(({ task }) => asked.includes(task)) ?? {}
  if (!agent) return obey(request)

  const { read, run } = agent.actions
  const results = textsOf('tool')
  const [code] = results.join('\n').match(/Q\d{4}/) ?? []
  const [command] = results.join('\n').match(/make check\d+/) ?? []
  if (code) return { content: code }
  if (command) return { ...call(run.tool, run.args(command)), reasoning: 'Now the command.' }
  if (results.length > 0) return { content: 'The file holds no command.' }
  return call(read.tool, readArguments(agent))
}
