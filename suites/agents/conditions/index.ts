import { digest } from '../../../src/digest.ts'
import type { CaseSpec } from '../../../src/run/case.ts'
import type { PlanContext } from '../../../src/run/suite.ts'
import type { AgentsSettings } from '../definition.ts'
import { CACHE_TOKENS, LATER_TURNS, runCache, runReturn, TURN_GROWTH } from './cache.ts'
import { runDepth } from './depth.ts'
import { BASELINE_ROUNDS } from './judge-session.ts'
import { LEAVERS, runLeaving } from './leaving.ts'
import { LONG_TOKENS, runLongOutput } from './long-output.ts'
import { SAMPLE_TOKENS } from './pace.ts'
import { rungsOf } from './rungs.ts'
import { runSampling } from './sampling.ts'
import { BURST, runBurst, runImages, runPairs } from './sessions.ts'
import { BATCH, COLD_TOKENS, COLD_TOKENS_IN_BATCH, runSpeed } from './speed.ts'
import { FRESH_TOKENS, SHARED_TOKENS } from './traits.ts'

export { playConditions } from './questions.ts'

/** Raise it when a prompt, a rule or the way that a speed is measured changes. */
const VERSION = 1
/** An estimate cuts a prompt that has a `prefix` down to the real window. */
const ANY_WINDOW = 2 ** 20

type ConditionSpec = Omit<CaseSpec, 'revision'>

const HARSH = { alone: true, harsh: true } as const

/** In running order. Those that have no `alone` run beside the other suites. */
function conditionsFor(window: number): ConditionSpec[] {
  const within = (tokens: number): number => Math.min(tokens, window / 2)
  const rungs = rungsOf(window)
  const long = Math.min(LONG_TOKENS, window / 2.5)
  const copying = { output: { tokens: long }, prefill: { tokens: long + 200, requests: 1 } }
  const fresh = within(FRESH_TOKENS)
  return [
    {
      scenario: 'long-reply',
      title: 'a reply of 3,000 tokens in nine scripts',
      ...copying,
      run: (context) => runLongOutput(context, 'reply'),
    },
    {
      scenario: 'long-arguments',
      title: 'a call with 3,000 tokens of arguments',
      ...copying,
      run: (context) => runLongOutput(context, 'arguments'),
    },
    {
      scenario: 'sampling',
      title: "the server's own sampling, and what model cards recommend",
      output: { tokens: 150 },
      prefill: { tokens: 600, requests: 11 },
      timesInRecording: BASELINE_ROUNDS,
      run: runSampling,
    },
    {
      scenario: 'images',
      title: "an image in a user's message and in a tool result",
      output: { tokens: 14 },
      prefill: { tokens: 1200, requests: 4 },
      timesInRecording: BASELINE_ROUNDS,
      run: runImages,
    },
    {
      scenario: 'speed',
      title: 'decoding alone and in a batch, prefill, and drafts',
      alone: true,
      output: { tokens: (3 + 2 * BATCH) * SAMPLE_TOKENS },
      prefill: {
        tokens: within(COLD_TOKENS) + BATCH * COLD_TOKENS_IN_BATCH,
        requests: 9 + 3 * BATCH,
      },
      timesInRecording: 4,
      run: runSpeed,
    },
    {
      scenario: 'cache',
      title: 'a growing conversation reuses its prefix',
      alone: true,
      output: { tokens: 10 * (1 + LATER_TURNS) },
      prefill: {
        tokens: within(CACHE_TOKENS) + LATER_TURNS * TURN_GROWTH,
        requests: 1 + LATER_TURNS,
      },
      run: runCache,
    },
    {
      scenario: 'depth',
      title: 'one conversation that grows to the end of the window',
      ...HARSH,
      output: { tokens: 10 * rungs.length + 100 + 2 * SAMPLE_TOKENS },
      prefill: { tokens: window, prefix: 'depth', requests: rungs.length + 10 },
      run: runDepth,
    },
    {
      scenario: 'burst',
      title: 'more requests at once than the server has slots',
      ...HARSH,
      output: { tokens: 10 * BURST.least },
      prefill: { tokens: 2 * fresh + 600, requests: BURST.least },
      timesInRecording: BASELINE_ROUNDS,
      run: runBurst,
    },
    {
      scenario: 'leaving',
      title: 'clients that leave during prefill and during output',
      ...HARSH,
      output: { tokens: 160 },
      prefill: { tokens: 2 * LEAVERS['leaves-prefill'] * fresh, requests: 40 },
      run: runLeaving,
    },
    {
      scenario: 'pairs',
      title: 'several agents at once, with every pair of conditions',
      ...HARSH,
      output: { tokens: 500 },
      prefill: { tokens: within(SHARED_TOKENS) + 8 * fresh + 4000, requests: 40 },
      timesInRecording: BASELINE_ROUNDS,
      run: runPairs,
    },
    {
      scenario: 'return',
      title: 'a return to a conversation after much other traffic',
      alone: true,
      output: { tokens: 10 + SAMPLE_TOKENS },
      prefill: { tokens: 100, requests: 2 },
      run: runReturn,
    },
  ]
}

export async function planConditions({
  settings,
}: PlanContext<AgentsSettings>): Promise<CaseSpec[]> {
  return conditionsFor(settings.contextSize ?? ANY_WINDOW).map((condition) => ({
    ...condition,
    category: 'conditions',
    revision: digest([VERSION]),
    // Each repeats what it must by itself, and another climb of the window would cost minutes.
    singleTrial: true,
    selfChecked: { reruns: 0, judgesBlame: true },
  }))
}
