import { messageOf, UsageError } from '../errors.ts'
import { pick } from '../pick.ts'
import { levelsOf } from '../pressure/levels.ts'
import type { CaseSpec } from '../run/case.ts'
import { looseId, SCENARIO_ID } from '../run/case-id.ts'
import { datasetPaths } from '../run/dataset-path.ts'
import { isSuiteDefinition, readIncluded } from '../run/included-files.ts'
import type { PlanContext, Suite, SuiteDefinition } from '../run/suite.ts'
import type { Settings } from '../settings/schema.ts'
import type { SettingTable } from '../settings/setting.ts'
import { runUserCase } from './run-user-case.ts'
import type { SuiteCase, SuitePlanContext, UserSuite } from './types.ts'

type Source = { file: string; sourceDigest: string }
type Written = SuiteDefinition<SettingTable, UserSuite<Settings>>

/** The suites in a user's files, in the form that the runner takes. */
export function loadUserSuites(
  files: readonly string[],
  context: Pick<PlanContext, 'root' | 'importFile'>,
): Promise<SuiteDefinition<SettingTable, Suite>[]> {
  return readIncluded(files, context, (found, source) => {
    if (!isSuiteDefinition(found)) return []
    const { name, traits, settings } = found as Written
    return [{ name, traits, settings, load: () => adapt(found as Written, source) }]
  })
}

async function adapt(written: Written, source: Source): Promise<{ suite: Suite }> {
  const { name, traits = {} } = written
  const own = written.load ? (await written.load()).suite : written
  const { createPlayer, createRegrader } = own
  const narrow = (context: PlanContext): SuitePlanContext<Settings> => ({
    settings: context.settings,
    root: context.root,
    dataset: datasetPaths(name, context),
  })
  const suite: Suite = {
    async plan(context) {
      const cases = await listCases(name, async () => own.plan(narrow(context)))
      const wanted = context.wanted?.map(({ pressure }) => pressure)
      const levels = traits.takesPressure ? new Set(wanted ?? levelsOf(context.settings)) : [null]
      return [...levels].flatMap((level) => cases.map((one) => toSpec(one, level, source)))
    },
    // The gate takes a suite that names its data for a sampled one.
    describeData: async (context) =>
      (await own.describeData?.(narrow(context))) ??
      (traits.graded ? { label: name, hash: name } : undefined),
    createPlayer: createPlayer && (async (context) => createPlayer(narrow(context))),
    createRegrader: createRegrader && (async (context) => createRegrader(narrow(context))),
  }
  return { suite }
}

async function listCases(suite: string, plan: () => Promise<SuiteCase[]>): Promise<SuiteCase[]> {
  try {
    const cases = await plan()
    if (!Array.isArray(cases)) throw new Error('plan() must return a list of cases')
    const seen = new Set<string>()
    for (const { scenario, run } of cases) {
      if (typeof scenario !== 'string' || !SCENARIO_ID.test(scenario)) {
        throw new Error(
          `a case's scenario is one word of letters, digits and _ . : - only, and ${JSON.stringify(scenario)} is not`,
        )
      }
      if (seen.has(looseId(scenario)))
        throw new Error(`two cases are named ${scenario}. Rename one`)
      if (typeof run !== 'function') throw new Error(`the case ${scenario} needs run()`)
      seen.add(looseId(scenario))
    }
    return cases
  } catch (error) {
    throw new UsageError(`cannot plan the suite ${suite}: ${messageOf(error)}`)
  }
}

function toSpec(own: SuiteCase, pressure: number | null, { file, sourceDigest }: Source): CaseSpec {
  const { title = own.scenario, revision = sourceDigest } = own
  const run: CaseSpec['run'] = (context) => runUserCase(own, pressure, context)
  const described = pick(own, ['scenario', 'category', 'length', 'watch'])
  return { ...described, title, revision: String(revision), pressure, file, run }
}
