import { InfraError, isUsageError, messageOf, UsageError } from '../errors.ts'
import { levelsOf } from '../pressure/levels.ts'
import { sendAtLevel } from '../pressure/send-at-level.ts'
import type { CaseSpec } from '../run/case.ts'
import { looseId, SCENARIO_ID } from '../run/case-id.ts'
import type { PlanContext, Suite } from '../run/suite.ts'
import { traitsOf } from '../settings/suite-registry.ts'
import { runJudgingReplies } from './judge-replies.ts'

/** A suite's cases, checked, with what the suite leaves to the runner filled in. */
export async function planSuite(
  name: string,
  suite: Suite,
  context: PlanContext,
): Promise<CaseSpec[]> {
  const { judgesReplies, takesPressure } = traitsOf(name)
  const { file, sourceDigest } = suite.source ?? {}
  const specs = (await listCases(name, suite, context)).map(
    (spec): CaseSpec => ({
      ...spec,
      file: spec.file ?? file,
      revision: spec.revision ?? sourceDigest,
      run: judgesReplies ? spec.run : (own) => runJudgingReplies(spec, own),
    }),
  )
  if (!takesPressure || specs.some(({ pressure }) => pressure !== undefined)) return specs
  return levelsOf(context.settings, context.wanted).flatMap((pressure) =>
    pressure === null
      ? specs
      : specs.map(
          (spec): CaseSpec => ({
            ...spec,
            pressure,
            run: (own) => spec.run({ ...own, send: sendAtLevel(pressure, own) }),
          }),
        ),
  )
}

async function listCases(name: string, suite: Suite, context: PlanContext): Promise<CaseSpec[]> {
  try {
    const cases = await suite.plan(context)
    if (!Array.isArray(cases)) throw new Error('plan() must return a list of cases')
    const seen = new Set<string>()
    for (const { scenario, pressure, run } of cases) {
      if (typeof scenario !== 'string' || !SCENARIO_ID.test(scenario)) {
        throw new Error(
          `a case's scenario is one word of letters, digits and _ . : - only, and ${JSON.stringify(scenario)} is not`,
        )
      }
      const key = `${looseId(scenario)}@${pressure ?? ''}`
      if (seen.has(key)) throw new Error(`two cases are named ${scenario}. Rename one`)
      if (typeof run !== 'function') throw new Error(`the case ${scenario} needs run()`)
      seen.add(key)
    }
    return cases
  } catch (error) {
    if (isUsageError(error) || error instanceof InfraError) throw error
    throw new UsageError(`cannot plan the suite ${name}: ${messageOf(error)}`)
  }
}
