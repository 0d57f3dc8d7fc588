import { isDeepStrictEqual } from 'node:util'
import { Command } from 'commander'
import { isUsageError, UsageError } from '../errors.ts'
import type { RunRecord } from '../run/record.ts'
import { isOwnRun } from '../run/seal.ts'
import type { StoredRun } from '../run/stored-run.ts'
import { affects, isInert, valueOfSetting } from '../settings/schema.ts'
import { HIDDEN_HOST, publicSettings } from '../settings/secrets.ts'
import { flagOf } from '../settings/setting.ts'
import type { Target } from '../settings/target.ts'
import { printable } from '../text/printable.ts'
import { shellCommand } from '../text/shell.ts'
import { loadTargets, type RunRequest } from './run-targets.ts'
import { addSettingFlags, settingFlags, settingsFrom } from './setting-flags.ts'

type Flags = Record<string, unknown>

/** What the user typed now. */
export type Given = Pick<RunRequest, 'config' | 'flags'>

/** These say where the server is, and that is the user's to choose. */
const WHEREABOUTS = ['baseUrl', 'model', 'metricsUrl', 'simulator', 'fault', 'recipe', 'launch']

const NOT_OWN = 'may not be yours (it was moved, or made elsewhere or by an older release)'

/**
 * The target that made a stored run. Unless the run is provably the user's own, it gives only inert
 * settings: files, commands and the address that gets a key come from `given`, the environment or
 * the config file. So do secrets, of which a record holds none. It says what was left out.
 */
export async function restoreTarget({ folder, record }: StoredRun, given: Given): Promise<Target> {
  const isOwn = isOwnRun(folder, record)
  const mayTake = (key: string): boolean => affects(key, 'rerun') && (isOwn || isInert(key))
  const recorded = parseRerunFlags(record.rerunFlags)
  const { launch, baseUrl, ...others } = settingFlags(recorded)
  const namesServer = Boolean(given.flags.baseUrl || given.flags.launch)
  if (launch !== undefined && !namesServer) {
    throw new UsageError(
      `The run ${record.id} launched its server. Give --launch again, or start the server and give --base-url.`,
    )
  }
  const flags: Flags = Object.fromEntries(Object.entries(others).filter(([key]) => mayTake(key)))
  if (given.flags.baseUrl) {
    delete flags.simulator
    delete flags.fault
  }
  const hasOwnAddress = namesServer || recorded.project || settingsFrom({}).baseUrl
  const borrowsAddress = baseUrl !== undefined && !isOwn && !hasOwnAddress
  if (isOwn || borrowsAddress) flags.baseUrl = baseUrl

  const config = given.config ?? (isOwn ? recorded.config : undefined)
  const cases = [...new Set(record.cases.map(({ id }) => id))]
  // A rerun command leaves these two out, and the experiments need them as they were.
  const { parallel, redactUrl } = record.settings
  const kept = { parallel, redactUrl: redactUrl || undefined }
  const load = (restored: Flags): Promise<Target> => {
    const all = { ...flags, ...kept, ...restored, cases, ...given.flags }
    return loadTarget(record, { project: recorded.project, config, flags: all }, given)
  }
  let target = await load({}).catch((error: unknown) => {
    if (!isUsageError(error) || !recorded.config || config) throw error
    throw new UsageError(
      `${error.message} The run ${NOT_OWN}, so its config is not loaded. If that file is yours, add ${shellCommand(['--config', recorded.config])}`,
    )
  })
  if (borrowsAddress && hasSecrets(target)) {
    throw new UsageError(
      `The run ${record.id} ${NOT_OWN}, so your key is not sent to the address that it names. If that is your server, add ${shellCommand(['--base-url', String(baseUrl)])}`,
    )
  }
  const drifted = driftedSettings(record, target)
  const restored = drifted.filter(([key]) => mayTake(key) && !WHEREABOUTS.includes(key))
  if (restored.length > 0) target = await load(Object.fromEntries(restored))

  const left = drifted.filter(([key]) => !mayTake(key) && !(key in given.flags))
  const names = [
    ...left.map(([key]) => flagOf(key)),
    ...(recorded.config && !config ? ['--config'] : []),
  ]
  if (names.length === 0) return target
  const notice = `The run ${NOT_OWN}, so its ${names.join(', ')} will not be used. Give your own by flag, variable or config.`
  console.error(printable(notice))
  return target
}

function parseRerunFlags(rerunFlags: string[]): Flags & Partial<RunRequest> {
  return (
    addSettingFlags(new Command().exitOverride().helpOption(false))
      .option('--project <NAME...>')
      .option('--config <FILE>')
      // The flags of a user's suite are unknown here. Their values come back with the settings.
      .allowUnknownOption()
      .allowExcessArguments()
      .parse(rerunFlags, { from: 'user' })
      .opts()
  )
}

async function loadTarget(record: RunRecord, request: RunRequest, given: Given): Promise<Target> {
  const [target] = await loadTargets(request).catch((error: unknown) => {
    // Someone else's target is in no config here, and an address does in its place.
    const lacksTarget = isUsageError(error) && /--project needs|has no target/.test(error.message)
    if (lacksTarget && given.flags.baseUrl) return loadTargets({ flags: request.flags })
    const isHidden = String(record.settings.baseUrl).includes(HIDDEN_HOST) && !request.project
    if (!isHidden || given.flags.baseUrl) throw error
    throw new UsageError(`The run ${record.id} hides its server's address. Give --base-url.`)
  })
  if (!target) throw new UsageError(`The config no longer has the target ${record.target}.`)
  return target
}

function hasSecrets({ settings }: Target): boolean {
  const { apiKey, header = {}, extraBody } = settings
  const bodyHasOne = !isDeepStrictEqual(publicSettings(settings).extraBody, extraBody)
  return Boolean(apiKey) || Object.keys(header).length > 0 || bodyHasOne
}

/** The run's values of settings that the flags, the config and the environment now give otherwise. */
function driftedSettings({ settings }: RunRecord, target: Target): [string, unknown][] {
  const now = publicSettings(target.settings)
  return Object.entries(settings).filter(
    ([key, value]) => affects(key, 'rerun') && !isDeepStrictEqual(value, valueOfSetting(now, key)),
  )
}
