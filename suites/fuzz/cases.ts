import { APIS } from '../../src/client/formats.ts'
import { BRIEF_THINKING_TOKENS } from '../../src/client/thinking-switch.ts'
import { type Built, build } from '../../src/dictation/build.ts'
import { digest } from '../../src/digest.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import type { FuzzSettings } from './definition.ts'
import { planFixed } from './plan.ts'
import { planRandom } from './plan-random.ts'
import { runSample } from './run-sample.ts'

/** Raise it when the judgement changes. A change to a request shows by itself. */
const REVISION = 4
/** Of a body, whose keys and options are no part of the prompt. */
const CHARACTERS_PER_TOKEN = 4.5
const RANDOM_CASES = 4
const MAX_RANDOM_CASES = 50_000

export function planCases({ settings, wanted }: PlanContext<FuzzSettings>): CaseSpec[] {
  const { seed, api: only, fuzzCases = RANDOM_CASES } = settings
  const home = only ?? 'chat'
  const apis = only && !wanted ? [only] : APIS
  const named = wanted?.map(({ scenario }) => Number(/random-(\d+)$/.exec(scenario)?.[1] ?? 0))
  const quarter = only ? 0 : Math.floor(fuzzCases / 4)
  const countOn = (isHome: boolean): number =>
    named
      ? Math.min(Math.max(...named), MAX_RANDOM_CASES)
      : isHome
        ? fuzzCases - 2 * quarter
        : quarter

  return [
    ...apis.flatMap((api) => planFixed(api, seed, api === home)),
    ...apis.flatMap((api) => planRandom(api, seed, countOn(api === home))),
  ].map(({ id, title, sample }) => {
    const built = build(sample)
    const { body, thinking } = built
    return {
      scenario: id,
      title,
      revision: digest([REVISION, body, thinking]),
      prefill: { tokens: JSON.stringify(body).length / CHARACTERS_PER_TOKEN },
      output: outputOf(built),
      // A failure has been repeated in other words before it is reported.
      selfChecked: { reruns: 1, judgesBlame: true },
      baselineTrials: 1,
      run: (context) => runSample(sample, context),
    }
  })
}

function outputOf({ replyLength, thinking }: Built): CaseSpec['output'] {
  const tokens = Math.ceil(replyLength / CHARACTERS_PER_TOKEN)
  if (!thinking) return { tokens, thoughts: 1 }
  return { tokens: tokens + (thinking === 'brief' ? BRIEF_THINKING_TOKENS : 0) }
}
