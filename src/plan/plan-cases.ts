import { UsageError } from '../errors.ts'
import type { Case, CaseSpec } from '../run/case.ts'
import { type CaseIdentity, looseId, parseCaseId, untrialledId } from '../run/case-id.ts'
import { contextFor } from '../run/dataset-path.ts'
import { type Plan, toCase } from '../run/plan.ts'
import { sampleEvenly } from '../run/sample.ts'
import type { Suite, TargetContext } from '../run/suite.ts'
import { suiteWidthOf } from '../run/suite-parallel.ts'
import { trialCount } from '../run/trial-count.ts'
import { findUnusedSettings } from '../run/unused-settings.ts'
import { type PresetPart, partsOf, presetOmits } from '../settings/preset-registry.ts'
import { selectedSuites, suitesSelecting, traitsOf } from '../settings/suite-registry.ts'
import { sum } from '../stats/summary.ts'
import { formatCount } from '../text/format.ts'
import { didYouMean } from '../text/nearest.ts'
import { planSuite } from './plan-suite.ts'

export const MAX_CASES = 100_000

type SuiteSpec = CaseSpec & Pick<Case, 'suite' | 'width'>

/** Lists a target's cases in running order. It contacts no server. */
export async function planCases(
  given: TargetContext,
  loadSuite: (name: string, context: TargetContext) => Promise<Suite>,
): Promise<Plan> {
  const context: TargetContext = { ...given, state: new Map() }
  const { settings } = context
  const wanted = settings.cases?.map(parseCaseId)
  const suites = new Map<string, Suite>()
  const datasets: Plan['datasets'] = {}
  const warnings: string[] = []
  const warn = (message: string): void => void warnings.push(message)
  const specs: SuiteSpec[] = []
  for (const name of new Set(wanted?.map(({ suite }) => suite) ?? selectedSuites(settings))) {
    const suite = await loadSuite(name, context)
    suites.set(name, suite)
    const own = wanted?.filter((identity) => identity.suite === name)
    const suiteContext = { ...contextFor(name, context), wanted: own, warn }
    for (const spec of await planSuite(name, suite, suiteContext)) {
      specs.push({ ...spec, suite: name, width: suiteWidthOf(settings, name, spec.length) })
    }
    const dataset = await suite.describeData?.(suiteContext)
    // The gate takes a suite that names its data for a sampled one.
    if (dataset || traitsOf(name).graded) datasets[name] = dataset ?? { label: name, hash: name }
  }
  const trialsOf = (spec: SuiteSpec): number => trialCount(spec, settings)
  const withTrials = (spec: SuiteSpec): Case[] =>
    Array.from({ length: trialsOf(spec) }, (_, index) => toCase(spec.suite, spec, index + 1))
  if (wanted) {
    const picked = pickWanted(specs, wanted)
    // A baseline needs all of a case's trials, whichever one was named.
    const distinct = new Map(picked.map((testCase) => [untrialledId(testCase.id), testCase]))
    const cases = settings.update ? [...distinct.values()].flatMap(withTrials) : picked
    return { suites, datasets, context, cases }
  }

  warnings.push(...findUnusedSettings(settings, [...suites.keys()]))
  const parts = partsOf(settings.preset)
  const isFromPreset = (name: string): boolean =>
    parts.some(({ suite }) => suite === name) && !settings.suites.includes(name)
  const named = settings.scenarios
    ? pickScenarios(specs, settings.scenarios)
    : specs
        .filter((one) => !isFromPreset(one.suite) || placeIn(parts, one) < parts.length)
        .filter((one) => !presetOmits(settings, one))
  const selected = [...suites.keys()].flatMap((name) => {
    const isOwn = ({ suite }: SuiteSpec): boolean => suite === name
    const own = named.filter(isOwn)
    // A switch adds it to a selection, whose filters are meant for the other suites.
    const isAdded = suitesSelecting('also', settings).includes(name)
    if (isAdded) return own.length > 0 ? own : specs.filter(isOwn)
    if (own.length === 0 && !isFromPreset(name)) {
      warnings.push(`the filters leave no case of the suite ${name}.`)
    }
    return sampleEvenly(own, settings.limit ?? own.length, settings.seed)
  })
  selected.sort((a, b) => placeIn(parts, a) - placeIn(parts, b))
  const total = sum(selected.map(trialsOf))
  if (total === 0) throw new UsageError('the selection matches no case. Widen the filters.')
  if (total > MAX_CASES) {
    throw new UsageError(
      `the selection has ${formatCount(total)} cases, over the limit of ${formatCount(MAX_CASES)}. ` +
        'Use fewer trials, levels or scenarios.',
    )
  }
  return { suites, datasets, context, warnings, cases: selected.flatMap(withTrials) }
}

/** The part of a preset that takes a case. What none takes comes after them all. */
function placeIn(parts: readonly PresetPart[], { suite, scenario }: SuiteSpec): number {
  const own = parts.filter((part) => part.suite === suite)
  const part =
    own.find(({ scenarios }) => scenarios?.includes(scenario)) ??
    own.find(({ scenarios }) => !scenarios)
  return part ? parts.indexOf(part) : parts.length
}

function pickScenarios(specs: SuiteSpec[], typed: string[]): SuiteSpec[] {
  const known = new Set(specs.map((spec) => looseId(spec.scenario)))
  const unknown = typed.find((id) => !known.has(looseId(id)))
  if (unknown !== undefined) throw unknownScenario(unknown, specs)
  const chosen = new Set(typed.map(looseId))
  return specs.filter((spec) => chosen.has(looseId(spec.scenario)))
}

function pickWanted(specs: SuiteSpec[], wanted: CaseIdentity[]): Case[] {
  const keyOf = ({ suite, scenario, pressure }: SuiteSpec | CaseIdentity): string =>
    `${suite}/${looseId(scenario)}@${pressure ?? ''}`
  const byKey = new Map(specs.map((spec) => [keyOf(spec), spec]))
  return wanted.map((identity) => {
    const spec = byKey.get(keyOf(identity))
    if (!spec) throw unknownScenario(identity.scenario, specs)
    return toCase(identity.suite, spec, identity.trial)
  })
}

function unknownScenario(typed: string, specs: SuiteSpec[]): UsageError {
  const known = [...new Set(specs.map((spec) => spec.scenario))]
  return new UsageError(`there is no scenario ${typed}.${didYouMean(typed, known)}`)
}
