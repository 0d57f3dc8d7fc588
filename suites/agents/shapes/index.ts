import { labelOf, PROFILES } from '../../../src/agents/index.ts'
import { AGENT_NAMES } from '../../../src/agents/names.ts'
import type { AgentProfile } from '../../../src/agents/profile.ts'
import { BRIEF_THINKING_TOKENS } from '../../../src/client/thinking-switch.ts'
import { digest } from '../../../src/digest.ts'
import type { CaseSpec } from '../../../src/run/case.ts'
import type { PlanContext } from '../../../src/run/suite.ts'
import type { Body } from '../../../src/shrink/paths.ts'
import type { AgentsSettings } from '../definition.ts'
import { converseAsAgent } from './converse.ts'
import { countTokens } from './count-tokens.ts'
import { openingOf, sideQuestion, sideRequest, toolLoop } from './scripts.ts'

export { playShapes } from './player.ts'

/** Raise it when a later turn or a rule changes. */
const VERSION = 1
const [LOOP_TOKENS, SIDE_TOKENS] = [45, 12]

type Spec = CaseSpec<AgentsSettings>

export function planShapes({ settings, wanted }: PlanContext<AgentsSettings>): Spec[] {
  const { agents, api } = settings
  const names = AGENT_NAMES.filter(
    (name) => wanted || (agents ? agents.includes(name) : !api || api === PROFILES[name].api),
  )
  return names.flatMap((name) => specsOf(PROFILES[name]))
}

function specsOf(agent: AgentProfile): Spec[] {
  const label = labelOf(agent)
  const briefly = agent.api === 'chat' ? BRIEF_THINKING_TOKENS : 0
  const common = (id: string, body: Body, requests: number, part?: string) => ({
    scenario: `${agent.name}/${id}`,
    title: `${label} ${part ?? 'in a tool loop'}`,
    cluster: agent.name,
    checklist: { title: 'Agents', row: label, part },
    revision: digest([VERSION, body]),
    prefill: { tokens: Math.round(JSON.stringify(body).length / 4), requests },
    // A model may spoil a reply in the same way twice, and hardly in five reruns.
    selfChecked: { reruns: 4, judgesBlame: true } as const,
    baselineTrials: 2,
  })
  const loop: Spec = {
    ...common('loop', openingOf(agent), 3),
    output: { tokens: LOOP_TOKENS + 3 * briefly, thoughts: briefly ? 0 : 1 },
    run: (context) => converseAsAgent(agent, toolLoop(agent, context), context),
  }
  const sides = agent.sideRequests.map(
    (side): Spec => ({
      ...common(side.id, sideQuestion(agent, side).wire.body, 1, side.title),
      output: { tokens: SIDE_TOKENS + briefly },
      run: (context) => converseAsAgent(agent, sideRequest(agent, side, context), context),
    }),
  )
  if (agent.api !== 'messages') return [loop, ...sides]
  const counting: Spec = {
    ...common('count-tokens', {}, 0, 'counting its tokens'),
    // A skip here is the server's doing.
    selfChecked: { reruns: 4 },
    output: { tokens: 0 },
    run: (context) => countTokens(agent, context),
  }
  return [loop, ...sides, counting]
}
