import { digest } from '../../src/digest.ts'
import { messageOf, UsageError } from '../../src/errors.ts'
import { groupBy } from '../../src/group-by.ts'
import { headOf, sizerFor } from '../../src/pressure/fill.ts'
import { levelsOf } from '../../src/pressure/levels.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import type { LoadedScenario } from '../../src/scenario/define-scenario.ts'
import { instantiate, revisionOf } from '../../src/scenario/instantiate.ts'
import type { ToolCallSettings } from './definition.ts'
import { runScenario } from './run-scenario.ts'
import { selectScenarios } from './select.ts'

type Outline = { prefix: string; atLevel(level: number | null): CaseSpec }

/** Stands for the replies of a scenario that has no solution, in the estimate of its time. */
const USUAL_STEPS = ['a call', 'an answer']

export async function planScenarios(context: PlanContext<ToolCallSettings>): Promise<CaseSpec[]> {
  const { settings, wanted } = context
  const levels = levelsOf(settings, wanted)
  const outlines = (await selectScenarios(context)).map((loaded) => outline(loaded, settings.seed))

  // Scenarios with one system prompt and tool set climb the levels together, so each stretch of
  // filler is prefilled once, even by a server that caches only its last prompt.
  const families = groupBy(outlines, ({ prefix }) => (levels[0] === null ? '' : prefix))
  return [...families.values()].flatMap((family) =>
    levels.flatMap((level) => family.map(({ atLevel }) => atLevel(level))),
  )
}

function outline({ scenario, file, sourceDigest }: LoadedScenario, seed: number): Outline {
  try {
    const { firstRequest, values } = instantiate(scenario, seed)
    const steps = scenario.solution?.(values) ?? USUAL_STEPS
    const prefix = digest(headOf(firstRequest))
    const revision = revisionOf(scenario, sourceDigest)
    const atLevel: Outline['atLevel'] = (level) => ({
      scenario: scenario.id,
      title: scenario.title,
      category: scenario.category,
      pressure: level,
      revision,
      file,
      prefill: { tokens: JSON.stringify(firstRequest).length / 4, prefix, requests: steps.length },
      output: { tokens: JSON.stringify(steps).length / 4, thoughts: steps.length },
      // A probe in the middle of a sweep would push the long prefix out of a small cache.
      prepare:
        level === null
          ? undefined
          : (server) => sizerFor(server, seed).atLevel(firstRequest, level),
      run: (context) => runScenario(scenario, level, context),
    })
    return { prefix, atLevel }
  } catch (error) {
    throw new UsageError(`cannot set up the scenario ${scenario.id}: ${messageOf(error)}`)
  }
}
