import { encodeTools } from '../../../src/agents/encode-tools.ts'
import type { AgentProfile, AgentStep, SideRequest } from '../../../src/agents/profile.ts'
import { PROJECT } from '../../../src/agents/words.ts'
import { asSent } from '../../../src/client/thinking.ts'
import type { ChatRequest, Message, RawCall } from '../../../src/client/types.ts'
import { messagesOf } from '../../../src/dictation/build.ts'
import { dictateText } from '../../../src/dictation/instructions.ts'
import { isRecord, listAt, textAt, valueAt } from '../../../src/json.ts'
import { createRandom } from '../../../src/random.ts'
import { cacheMark } from '../../../src/run/cache-mark.ts'
import type { CaseContext } from '../../../src/run/case.ts'
import type { Body } from '../../../src/shrink/paths.ts'
import type { DueReply, Script } from './converse.ts'
import { atRealSize } from './pad.ts'
import { type AgentQuestion, turnsKey } from './question.ts'
import { finishedItems } from './read-as-agent.ts'

const FILE = `${PROJECT}/next.txt`
export const TITLE_QUESTION = 'The login page shows a blank screen. Please find out why.'

export function readArguments({ actions: { read } }: AgentProfile): Body {
  return { ...read.args(FILE), [read.limit]: 400 }
}

export function taskOf(agent: AgentProfile): string {
  const { read, run } = agent.actions
  return [
    'Do these three steps, one reply for each.',
    `1. Use ${read.tool} with ${JSON.stringify(readArguments(agent))}.`,
    `2. That file holds a shell command. Run it with ${run.tool}.`,
    '3. Reply with only the code that the command printed.',
  ].join('\n')
}

/** The first request of an agent's tool loop, less the model's name. */
export function openingOf(agent: AgentProfile, mark = ''): Body {
  const { system, tools } = atRealSize(agent)
  const marked = tools.map((tool, at) =>
    at === 0 ? { ...tool, description: mark + tool.description } : tool,
  )
  return {
    ...agent.open(mark + system, taskOf(agent)),
    tools: [...encodeTools(agent.api, marked, agent.toolFields), ...(agent.otherTools ?? [])],
    ...agent.fields,
  }
}

/** Reads a file, runs the command in it, and reports what that printed. */
export function* toolLoop(agent: AgentProfile, context: CaseContext): Script {
  const { read, run } = agent.actions
  const random = createRandom(context.settings.seed, 'agent loop', agent.name)
  const [command, code] = [`make check${random.int(100, 999)}`, `Q${random.int(1000, 9999)}`]
  let body = openingOf(agent, cacheMark(agent.api, context))
  let messages: Message[] = [{ role: 'user', content: taskOf(agent) }]

  const question = (
    place: string,
    thinking: ChatRequest['thinking'],
    due: string,
    dueTool?: string,
  ): AgentQuestion => ({
    agent,
    wire: { query: agent.query, headers: agent.headers, body },
    place,
    messages,
    thinking,
    dueTool,
    due: [due],
    neededTools: [read.tool, run.tool],
  })
  function add(step: AgentStep): void {
    const key = turnsKey(body)
    body = { ...body, [key]: [...listAt(body, key), ...agent.continueWith(step)] }
    messages = [...messages, ...messagesOf(step)]
  }

  const first = yield question('in its first request', 'brief', FILE, read.tool)
  const reading = stepOf(first, dueCall(1, read.tool, readArguments(agent)), FILE, command)
  // Most turns of a real session have text before the call, and some servers refuse how it goes back.
  add({ ...reading, content: reading.content.trim() ? reading.content : 'I will read the file.' })
  // Only Chat Completions can cap thinking and leave the agent's own fields as they are.
  const thinking = agent.api === 'chat' ? 'brief' : undefined
  const second = yield question('after a tool result', thinking, command, run.tool)
  add(stepOf(second, dueCall(2, run.tool, run.args(command)), command, `Passed. Code: ${code}`))
  yield question('after two tool results', 'brief', code)
}

/** Nine letters and digits is the one shape of id that every chat template accepts. */
function dueCall(step: number, name: string, args: Body): RawCall {
  return { id: `step0000${step}`, name, arguments: JSON.stringify(args) }
}

/** The call that was `due` stands in for a reply that missed it, so that the later shapes are sent too. */
function stepOf(
  answer: DueReply | undefined,
  due: RawCall,
  mark: string,
  result: string,
): AgentStep {
  const { content, reasoning, calls } = answer
    ? asSent(answer.reply)
    : { content: '', reasoning: undefined, calls: [due] }
  const items = finishedItems(answer?.events ?? [])
  const isDue = (call: RawCall): boolean => call.arguments.replaceAll('\\/', '/').includes(mark)
  return {
    content,
    reasoning,
    calls: calls.map((call) => ({ ...call, result: isDue(call) ? result : 'Not run.' })),
    itemId(type, callId) {
      const item = items.find(
        (one) => textAt(one, 'type') === type && textAt(one, 'call_id') === (callId ?? null),
      )
      return textAt(item, 'id') ?? undefined
    },
  }
}

/** A side request as a question, which `mark` keeps out of the cache. */
export function sideQuestion(agent: AgentProfile, side: SideRequest, mark = ''): AgentQuestion {
  const { expects } = side
  const call = expects.is === 'call' ? expects : undefined
  const word = expects.is === 'answer' ? 'Ready' : undefined
  const text = call?.question ?? (word ? dictateText(word) : TITLE_QUESTION)
  const body = side.body(mark + text)
  const format = valueAt(body, 'output_config', 'format', 'schema')
  return {
    agent,
    wire: { query: agent.query, headers: agent.headers, body },
    place: `when ${side.title}`,
    messages: [{ role: 'user', content: text }],
    thinking: 'brief',
    neededTools: call ? [call.tool.name] : [],
    due: call ? Object.values(call.args).map(String) : word ? [word] : [],
    dueTool: call?.tool.name,
    format: isRecord(format) ? format : undefined,
  }
}

export function* sideRequest(agent: AgentProfile, side: SideRequest, context: CaseContext): Script {
  yield sideQuestion(agent, side, cacheMark(agent.api, context))
}
