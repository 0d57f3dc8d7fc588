import { resolve } from 'node:path'
import { digest } from '../../src/digest.ts'
import { UsageError } from '../../src/errors.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext, Suite } from '../../src/run/suite.ts'
import { formatDuration } from '../../src/text/format.ts'
import { CALIBRATION_REQUESTS } from './canary.ts'
import { DEEP_CALL, DEEP_CALL_TOKENS, runDeepCall } from './deep-call.ts'
import type { SoakSettings } from './definition.ts'
import { costOfPrefix } from './long-prefix.ts'
import { fitToWindow } from './long-prompt.ts'
import { loadOwnRequests } from './own-requests.ts'
import { SHORT_REPLY_TOKENS } from './probe.ts'
import { runStep } from './run-step.ts'
import { runStretch, type Stretch, splitIntoStretches } from './stretch.ts'
import { type SoakStep, STEPS_PER_ROUND, trafficStep } from './traffic.ts'
import { play } from './warehouse.ts'
import { runWarmCache, WARM_CACHE } from './warm-cache.ts'
import { checkHealth } from './watch.ts'

/** Raise it when a prompt or a rule changes. */
const VERSION = 2
const DEFAULT_REQUESTS = 200

export const suite: Suite<SoakSettings> = { plan, createPlayer: async () => play }

// Each step and each canary is a case of its own. Isolation can then take the steps before a
// failed canary as its predecessors, and bisect them down to the one that breaks the server.
async function plan(context: PlanContext<SoakSettings>): Promise<CaseSpec[]> {
  const { settings, root, wanted, warn } = context
  const { seed, soakRequests, soakDuration, soakFile } = settings
  if (soakRequests && soakDuration && !wanted) {
    throw new UsageError('a soak takes --soak-requests or --soak-duration. Drop one of them.')
  }
  const own = soakFile ? await loadOwnRequests(resolve(root, soakFile), warn) : []
  // Its own tests of significance err once in a hundred, which is too often for a gate.
  const selfChecked = { reruns: 1 }
  const warmCache = toSpec({
    ...WARM_CACHE,
    category: 'warm cache',
    ...costOfPrefix(settings.contextSize),
    selfChecked,
    run: runWarmCache,
  })
  const stretches = soakDuration ? splitIntoStretches(soakDuration, own).map(stretchSpec) : []
  if (wanted) {
    const numbered = wanted.flatMap(({ scenario }) => numberedSpec(scenario, seed) ?? [])
    return [warmCache, deepCallSpec(settings), ...own.map(stepSpec), ...stretches, ...numbered]
  }
  const soak = soakDuration ? stretches : countedSoak(soakRequests ?? DEFAULT_REQUESTS, seed, own)
  // It costs more than a whole soak, so it runs only in a preset or by name.
  const deep = settings.preset || settings.scenarios ? [deepCallSpec(settings)] : []
  return [canarySpec(0), warmCache, canarySpec(1), ...deep, ...soak]
}

/** A model may miss one call by chance, so the gate weighs its trials as it does a scenario's. */
function deepCallSpec({ contextSize }: SoakSettings): CaseSpec {
  const prefill = { tokens: fitToWindow(DEEP_CALL_TOKENS, contextSize) }
  const spec = toSpec({
    ...DEEP_CALL,
    category: 'deep call',
    prefill,
    output: { tokens: SHORT_REPLY_TOKENS },
    run: runDeepCall,
  })
  return { ...spec, selfChecked: undefined, baselineTrials: undefined }
}

function countedSoak(requests: number, seed: number, own: readonly SoakStep[]): CaseSpec[] {
  const generated: SoakStep[] = []
  for (let sent = 0; sent < requests; sent += generated.at(-1)?.requests ?? 0) {
    generated.push(trafficStep(seed, generated.length + 1))
  }
  const ownBefore = (at: number): number => Math.round((at * own.length) / generated.length)
  const steps = generated.flatMap((step, at) => [
    step,
    ...own.slice(ownBefore(at), ownBefore(at + 1)),
  ])
  return steps.flatMap((step, at) => {
    const canary = canarySpec(2 + Math.floor(at / STEPS_PER_ROUND))
    // The last one waits for the other suites too, whose long prompts can leave a server broken.
    if (at === steps.length - 1) return [stepSpec(step), { ...canary, alone: true }]
    return (at + 1) % STEPS_PER_ROUND === 0 ? [stepSpec(step), canary] : [stepSpec(step)]
  })
}

/** Any step or canary can be asked for by its id, however long the soak was that first ran it. */
function numberedSpec(scenario: string, seed: number): CaseSpec | undefined {
  const [, round] = /^canary-(\d{1,9})$/i.exec(scenario) ?? []
  if (round) return canarySpec(Number(round))
  const [, stretch, number] = /^soak-(?:([1-9]\d{0,8})\.)?([1-9]\d{0,8})$/i.exec(scenario) ?? []
  if (!number) return undefined
  return stepSpec(trafficStep(seed, Number(number), stretch ? Number(stretch) : undefined))
}

function canarySpec(round: number): CaseSpec {
  const scenario = `canary-${round}`
  const requests = round === 0 ? CALIBRATION_REQUESTS + 2 : 2
  return toSpec({
    scenario,
    title: 'still answers a one-line prompt',
    category: 'canary',
    prefill: { tokens: 100, prefix: 'canary', own: 20, requests },
    output: { tokens: Math.round(requests * SHORT_REPLY_TOKENS * 0.6) },
    run: async (context) => (await checkHealth(context, scenario, round)) ?? { outcome: 'pass' },
  })
}

function stepSpec(step: SoakStep): CaseSpec {
  const { scenario, title, content, prefill, output, alone } = step
  const run: CaseSpec['run'] = (context) => runStep(step, context)
  const spec = { scenario, title, category: 'soak', prefill, output, alone, private: step.private }
  return toSpec({ ...spec, run }, content)
}

function stretchSpec(stretch: Stretch): CaseSpec {
  const { number, seconds, own } = stretch
  const title = `${formatDuration(seconds * 1000)} of mixed traffic`
  const run: CaseSpec['run'] = (context) => runStretch(stretch, context)
  const content = [seconds, own.map((step) => step.content)]
  const spec = { scenario: `stretch-${number}`, title, category: 'soak', private: own[0]?.private }
  return toSpec({ ...spec, run }, content)
}

/** All of them meet one server's state, so they keep their order and are not independent. */
function toSpec(spec: Omit<CaseSpec, 'revision'>, content: unknown = null): CaseSpec {
  const revision = digest([VERSION, content])
  return {
    selfChecked: { reruns: 0 },
    ...spec,
    revision,
    sequence: 'soak',
    cluster: 'stability',
    baselineTrials: 1,
  }
}
