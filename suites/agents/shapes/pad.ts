import type { AgentProfile, AgentTool } from '../../../src/agents/profile.ts'
import { createRandom } from '../../../src/random.ts'

/** Starts the padding of a text, which runs to its end. */
const HEADING = '\n\nBackground, for reference only. '

const OCCASIONS = [
  ...['Before a release,', 'In a large repository,', 'When a build is slow,', 'After a merge,'],
  ...['On a shared branch,', 'During a review,', 'In older modules,', 'When a test is flaky,'],
]
const HABITS = [
  ...['the team prefers', 'maintainers expect', 'most projects rely on', 'reviewers look for'],
  ...['newcomers are helped by', 'it is usual to have'],
]
const THINGS = [
  ...[
    'small changes',
    'clear names',
    'short functions',
    'plain error messages',
    'few dependencies',
  ],
  ...['tests beside the code', 'one style throughout', 'comments that give reasons'],
]
const REASONS = [
  ...['since those are easier to check.', 'because others will read the code later.'],
  ...['which keeps the history useful.', 'so that mistakes show early.', 'as that saves time.'],
]

function pad(text: string, bytes: number, key: string): string {
  const random = createRandom('padding', key)
  const sentences: string[] = []
  for (let length = HEADING.length; length < bytes; length += (sentences.at(-1)?.length ?? 0) + 1) {
    sentences.push(
      [OCCASIONS, HABITS, THINGS, REASONS].map((words) => random.pick(words)).join(' '),
    )
  }
  return sentences.length > 0 ? text + HEADING + sentences.join(' ') : text
}

/** An agent's system prompt and tools at their real size. The padding asks for nothing. */
export function atRealSize({ name, system, tools, bytes }: AgentProfile): {
  system: string
  tools: AgentTool[]
} {
  const share = (bytes.tools - JSON.stringify(tools).length) / tools.length
  return {
    system: pad(system, bytes.system - system.length, name),
    tools: tools.map((tool) => ({
      ...tool,
      description: pad(tool.description, share - 50, `${name} ${tool.name}`),
    })),
  }
}

export function withoutPadding<Json>(value: Json): Json {
  return JSON.parse(JSON.stringify(value), (_key, each: unknown) =>
    typeof each === 'string' ? each.split(HEADING)[0] : each,
  )
}
