import { withoutNonce } from '../../src/client/cache-mode.ts'
import { APIS } from '../../src/client/formats.ts'
import { BRIEF_THINKING_TOKENS } from '../../src/client/thinking-switch.ts'
import type { Api } from '../../src/client/types.ts'
import { obey } from '../../src/dictation/instructions.ts'
import { digest } from '../../src/digest.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext, Player, Suite } from '../../src/run/suite.ts'
import { findSdk } from './ai-sdk/find-sdk.ts'
import { throughSdk } from './ai-sdk/through-sdk.ts'
import type { ProtocolProbe } from './probe.ts'
import { ARGUMENT_PROBES } from './probes/arguments.ts'
import { CONSTRAINT_PROBES } from './probes/constraints.ts'
import { answer, parallel, turns, usage } from './probes/conversation.ts'
import { LIMIT_PROBES } from './probes/limits.ts'
import { REASONING_PROBES } from './probes/reasoning.ts'
import { runProbe } from './run-probe.ts'

const PROBES: readonly ProtocolProbe[] = [
  answer,
  usage,
  ...ARGUMENT_PROBES,
  parallel,
  turns,
  ...CONSTRAINT_PROBES,
  ...REASONING_PROBES,
  ...LIMIT_PROBES,
]

/** Raise it when a probe's tools or its judgement change. */
const REVISION = 2
const TOOL_TOKENS = 40
/** Streamed and not. */
const MODES = 2

export const suite: Suite = {
  async plan(context) {
    const { api } = context.settings
    const apis = api && !context.wanted ? [api] : APIS
    // One probe renders the same prompt on each API, so this order finds it in the cache.
    return [
      ...PROBES.flatMap((probe) => apis.map((each) => toSpec(probe, each))),
      ...apis.flatMap((each) => sdkSpecs(each, context)),
    ]
  },
  createPlayer: async () => play,
}

function toSpec(probe: ProtocolProbe, api: Api): CaseSpec {
  const { thinking, replyTokens, requests = 1 } = probe
  const thought = thinking === 'brief' && api === 'chat' ? requests * BRIEF_THINKING_TOKENS : 0
  return {
    scenario: `${api}/${probe.id}`,
    title: probe.title,
    cluster: probe.id,
    revision: digest([REVISION, probe.prompt]),
    prefill: {
      tokens: probe.prompt.length / 4 + TOOL_TOKENS,
      prefix: probe.id,
      own: 20,
      requests: MODES * requests,
    },
    output: { tokens: MODES * (replyTokens + thought), thoughts: thinking === 'own' ? MODES : 0 },
    // Its two modes have each answered the same question already.
    baselineTrials: 1,
    run: (context) => runProbe(probe, api, context),
  }
}

function sdkSpecs(api: Api, context: PlanContext): CaseSpec[] {
  const sdk = findSdk(api, context)
  return sdk ? [turns, parallel].map((probe) => toSpec(throughSdk(probe, sdk), api)) : []
}

const BY_PROMPT = new Map(PROBES.map((probe) => [probe.prompt, probe]))
/** No probe's conversation is longer. */
const MAX_MESSAGES = 40

const play: Player = (request) => {
  if (request.messages.length > MAX_MESSAGES) return undefined
  const probes = request.messages.map(({ role, content }) =>
    role === 'user' && typeof content === 'string'
      ? BY_PROMPT.get(withoutNonce(content))
      : undefined,
  )
  return probes.find(Boolean)?.play(request) ?? obey(request)
}
