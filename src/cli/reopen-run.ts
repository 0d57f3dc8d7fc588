import { isDeepStrictEqual } from 'node:util'
import { Command } from 'commander'
import { loadSuite } from '../../suites/index.ts'
import { UsageError } from '../errors.ts'
import { planCases } from '../run/plan.ts'
import type { RunRecord } from '../run/record.ts'
import { importOutsideVitest } from '../session/import-outside-vitest.ts'
import type { ReachOptions } from '../session/reach-server.ts'
import { affects, valueOfSetting } from '../settings/schema.ts'
import { HIDDEN_HOST, publicSettings } from '../settings/secrets.ts'
import type { Target } from '../settings/target.ts'
import { loadTargets } from './run-targets.ts'
import { addSettingFlags, settingFlags } from './setting-flags.ts'

/**
 * A stored run's target and cases, as its rerun command would give them. A record holds no secret,
 * so those come from `given`, the environment or the config file once more.
 */
export async function reopenRun(
  record: RunRecord,
  given: { config?: string; flags: Record<string, unknown> },
): Promise<Omit<ReachOptions, 'signal'>> {
  const recorded = addSettingFlags(new Command().exitOverride())
    .option('--project <NAME...>')
    .option('--config <FILE>')
    .parse(record.rerunFlags, { from: 'user' })
    .opts<{ project?: string[]; config?: string }>()
  const { launch, ...flags } = settingFlags(recorded)
  // Records get passed around, so a command in one is never run.
  if (launch !== undefined && !given.flags.baseUrl && !given.flags.launch) {
    throw new UsageError(
      `The run ${record.id} launched its server. Give --launch again, or start the server and give --base-url.`,
    )
  }
  if (given.flags.baseUrl) {
    delete flags.simulator
    delete flags.fault
  }

  const isHidden = record.settings.baseUrl?.includes(HIDDEN_HOST) && !recorded.project
  const cases = [...new Set(record.cases.map(({ id }) => id))]
  async function load(restored: Record<string, unknown>): Promise<Target> {
    const [target] = await loadTargets({
      project: recorded.project,
      config: given.config ?? recorded.config,
      flags: { ...flags, ...restored, cases, ...given.flags },
    }).catch((error: unknown) => {
      if (!isHidden || given.flags.baseUrl) throw error
      throw new UsageError(`The run ${record.id} hides its server's address. Give --base-url.`)
    })
    if (!target) throw new UsageError(`The config no longer has the target ${record.target}.`)
    return target
  }
  // A rerun command leaves these two out, and the experiments need them as they were.
  const { parallel, redactUrl } = record.settings
  const kept = { parallel, redactUrl: redactUrl || undefined }
  let target = await load(kept)
  const drifted = driftedSettings(record, target)
  if (drifted.length > 0) target = await load({ ...kept, ...Object.fromEntries(drifted) })

  const context = { settings: target.settings, root: target.root, importFile: importOutsideVitest }
  const plan = await planCases(context, loadSuite)
  const revisions = new Map(plan.cases.map(({ id, revision }) => [id, revision]))
  const changed = record.cases.find(({ id, revision }) => revisions.get(id) !== revision)
  if (changed) {
    throw new UsageError(
      `${changed.id} has changed since the run ${record.id}. Make a new run with --repeat-and-isolate.`,
    )
  }
  return { target, context, plan }
}

/** These say where the server is, and that is the user's to choose. */
const WHEREABOUTS = ['baseUrl', 'model', 'metricsUrl', 'simulator', 'fault', 'recipe', 'launch']

/** The run's values of settings that the config or the environment has changed since. */
function driftedSettings({ settings }: RunRecord, target: Target): [string, unknown][] {
  const now = publicSettings(target.settings)
  return Object.entries(settings)
    .filter(([key]) => affects(key, 'rerun') && !WHEREABOUTS.includes(key))
    .filter(([key, value]) => !isDeepStrictEqual(value, valueOfSetting(now, key)))
}
