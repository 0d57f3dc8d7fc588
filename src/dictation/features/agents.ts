import { PROFILES } from '../../agents/index.ts'
import type { AgentName } from '../../agents/names.ts'
import type { AgentProfile } from '../../agents/profile.ts'
import { WIRE_FORMATS } from '../../client/formats.ts'
import { firstOfEach } from '../../group-by.ts'
import { listAt, textAt, valueAt } from '../../json.ts'
import type { Feature } from '../sample.ts'
import { argument, plainArgument } from './argument.ts'
import { editBody, partsOf, twoParts } from './histories.ts'

// The agents' profiles, taken apart so that each piece can stand in any request.

const AGENTS = Object.values(PROFILES)
/** Other features decide these. */
const NOT_ITS_OWN = ['stream', 'stream_options', 'tool_choice', 'parallel_tool_calls']

function fieldsOf({ api, fields }: AgentProfile): Feature[] {
  return Object.entries(fields)
    .filter(([name]) => ![...NOT_ITS_OWN, ...WIRE_FORMATS[api].budgetFields].includes(name))
    .map(([name, value]) => ({
      title: `the field \`${name}\``,
      apis: [api],
      slots: [`field ${name}`],
      optional: true,
      // It gives way to a feature that has set the same field.
      apply: (draft) => editBody(draft, (body) => ({ [name]: body[name] ?? value })),
    }))
}

function otherToolsOf({ api, sideRequests }: AgentProfile): Feature[] {
  const tools = sideRequests.flatMap((side) => listAt(side.body(''), 'tools'))
  const others = tools.filter((tool) => (textAt(tool, 'type') ?? 'function') !== 'function')
  return firstOfEach(others, (tool) => textAt(tool, 'type')).map((tool) => ({
    title: 'a tool that is no function',
    apis: [api],
    optional: true,
    apply: (draft) => editBody(draft, (body) => ({ tools: [...listAt(body, 'tools'), tool] })),
  }))
}

/** What agents send beside the conversation. None of it changes the reply that is due. */
export const AGENT_OPTIONS: Feature[] = AGENTS.flatMap((agent) => [
  ...fieldsOf(agent),
  ...otherToolsOf(agent),
])

function parameter(agent: AgentName, tool: string, path: string, value: unknown): Feature {
  const { api, title, tools } = PROFILES[agent]
  const root = tools.find(({ name }) => name === tool)?.parameters
  const schema = valueAt(root, ...path.split('.').flatMap((name) => ['properties', name]))
  const what = `a parameter with the schema of ${title}'s ${tool}.${path}`
  return { ...argument(what, schema, value, { simpler: [plainArgument(value)] }), apis: [api] }
}

/** The agents' most awkward schemas, each with a value that it allows. */
export const AGENT_PARAMETERS: Feature[] = [
  parameter('claude-code', 'Read', 'limit', 40),
  parameter('claude-code', 'SendMessage', 'to', '7'),
  parameter('claude-code', 'Workflow', 'script', 'go()'),
  parameter('claude-code', 'Monitor', 'ws.protocols', ['v1.a']),
  parameter('claude-code', 'DesignSync', 'writes', ['a.ts']),
  parameter('opencode', 'bash', 'timeout', 5000),
  parameter('opencode', 'webfetch', 'format', 'html'),
  parameter('openclaw', 'exec', 'env', { CI: '1' }),
  parameter('openclaw', 'node_inference', 'action', 'run'),
  parameter('openclaw', 'cron', 'patch.trigger', { script: 'go', once: true }),
  parameter('openclaw', 'cron', 'patch.agentId', null),
]

/** Places in which agents give instructions. A server that takes them must not lose them. */
export const AGENT_PLACES: Feature[] = [
  {
    title: 'a system message inside `messages`',
    apis: ['messages'],
    optional: true,
    apply(draft) {
      const content = draft.part('the system message inside `messages`', 'spoken')
      editBody(draft, (body) => ({
        messages: [...listAt(body, 'messages'), { role: 'system', content }],
      }))
    },
  },
  {
    title: "a system prompt behind Claude Code's billing line",
    apis: ['messages'],
    slots: ['system'],
    apply(draft) {
      const system = draft.part('the system prompt behind the billing line', 'spoken')
      editBody(draft, () => ({ system: PROFILES['claude-code'].open(system, '').system }))
    },
  },
  {
    title: 'a developer message beside `instructions`',
    apis: ['responses'],
    slots: ['system'],
    optional: true,
    apply(draft) {
      const instructions = draft.part('`instructions`', 'spoken')
      const content = partsOf(twoParts(draft, 'the developer message'), 'responses')
      const message = { type: 'message', role: 'developer', content }
      editBody(draft, (body) => ({ instructions, input: [message, ...listAt(body, 'input')] }))
    },
  },
]
