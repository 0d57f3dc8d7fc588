import { UsageError } from '../errors.ts'
import { isRecord } from '../json.ts'
import { shorten } from '../text/format.ts'
import { didYouMean } from '../text/nearest.ts'
import { normalizeBaseUrl, publicUrl } from './base-url.ts'
import { checkVariableNames, type Environment } from './environment.ts'
import { SETTING_KEYS, SETTINGS, type SettingKey, type Settings, settingsSchema } from './schema.ts'
import { flagOf, variableOf } from './setting.ts'

type Values = Partial<Record<string, unknown>>

export interface SettingSources {
  name: string
  flags?: Values
  environment?: Environment
  target?: Values
  defaults?: Values
}

export interface ResolvedSettings {
  settings: Settings
  /** Settings that came from a flag or a variable, which a config file would not give again. */
  overridden: SettingKey[]
}

interface Layer {
  values: Values
  /** How the user wrote a setting in this layer. */
  spell(key: string): string
  overrides?: true
}

/** A higher layer that picks one setting of a set also replaces the others from lower layers. */
const ALTERNATIVES: SettingKey[][] = [
  ['contextPressure', 'contextPressureSweep'],
  ['baseUrl', 'simulator'],
]

/** Applies the precedence: flag, target's variable, generic variable, target, defaults. */
export function resolveSettings(sources: SettingSources): ResolvedSettings {
  const layers = stackLayers(sources)
  const chosen = new Map<SettingKey, Layer>()
  for (const layer of layers) {
    for (const key of SETTING_KEYS) {
      if (layer.values[key] !== undefined && !chosen.has(key)) chosen.set(key, layer)
    }
  }
  const input = Object.fromEntries([...chosen].map(([key, layer]) => [key, layer.values[key]]))
  const parsed = settingsSchema.safeParse(input)
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => {
      const key = path[0] as SettingKey
      return `${chosen.get(key)?.spell(key)} cannot be ${showValue(key, input[key])}. ${message}`
    })
    throw new UsageError(problems.join('\n'))
  }

  for (const keys of ALTERNATIVES) {
    const rank = (key: SettingKey): number => layers.indexOf(chosen.get(key) as Layer)
    const [winner, loser] = keys
      .filter((key) => chosen.has(key) && parsed.data[key] !== false)
      .sort((a, b) => rank(a) - rank(b))
    if (!winner || !loser) continue
    if (rank(winner) === rank(loser)) {
      const [first, second] = [winner, loser].map((key) => chosen.get(key)?.spell(key))
      throw new UsageError(`${first} and ${second} do not go together. Keep one of them.`)
    }
    chosen.delete(loser)
    delete input[loser]
  }
  return {
    settings: settingsSchema.parse(input),
    overridden: [...chosen].filter(([, layer]) => layer.overrides).map(([key]) => key),
  }
}

function stackLayers(sources: SettingSources): Layer[] {
  const { name, flags = {}, environment = {}, target = {}, defaults = {} } = sources
  const config: Layer[] = [
    { values: target, spell: (key) => `targets.${name}.${key}` },
    { values: defaults, spell: (key) => `defaults.${key}` },
  ]
  config.forEach(checkKeys)
  checkVariableNames(environment, name)

  const specific = variableLayer(environment, name)
  const generic = variableLayer(environment)
  const { baseUrl, model, apiKey, ...shared } = generic.values
  const configured = config.find(({ values }) => values.baseUrl || values.simulator)?.values
  const chosenUrl = flags.baseUrl ?? specific.values.baseUrl
  const ownUrl = specific.values.baseUrl ?? configured?.baseUrl
  if (baseUrl && ownUrl && !chosenUrl) refuseOtherServer(name, String(baseUrl), String(ownUrl))

  // The generic address, model and key fill gaps only, and the key stays with the generic address.
  const simulated = configured?.simulator && !chosenUrl
  const gaps = simulated ? {} : { baseUrl, model, apiKey: ownUrl ? undefined : apiKey }
  return [
    { values: flags, spell: flagOf, overrides: true },
    specific,
    { ...generic, values: shared },
    ...config,
    { ...generic, values: gaps },
  ]
}

function variableLayer(environment: Environment, target?: string): Layer {
  const spell = (key: string): string => variableOf(key, target)
  // CI systems turn a secret that is not set into an empty string.
  const entries = SETTING_KEYS.map((key) => [key, environment[spell(key)]?.trim() || undefined])
  return { values: Object.fromEntries(entries), spell, overrides: true }
}

function checkKeys({ values, spell }: Layer): void {
  if (!isRecord(values)) throw new UsageError(`${spell('').slice(0, -1)} must be an object.`)
  for (const key of Object.keys(values)) {
    if (!Object.hasOwn(SETTINGS, key)) {
      throw new UsageError(`Unknown setting ${spell(key)}.${didYouMean(key, SETTING_KEYS)}`)
    }
  }
}

function refuseOtherServer(name: string, generic: string, own: string): void {
  const [genericUrl, ownUrl] = [generic, own].map((url) => normalizeBaseUrl(url.trim()))
  if (!ownUrl || (genericUrl && publicUrl(genericUrl) === publicUrl(ownUrl))) return
  throw new UsageError(
    `TOOL_EVAL_BASE_URL names another server than the target ${name} does. To point this ` +
      `target elsewhere, set ${variableOf('baseUrl', name)}. Otherwise unset TOOL_EVAL_BASE_URL.`,
  )
}

function showValue(key: SettingKey, value: unknown): string {
  const mayHoldSecret = SETTINGS[key].secret || (key === 'baseUrl' && /[@?]/.test(String(value)))
  return mayHoldSecret ? 'the value given' : shorten(JSON.stringify(value) ?? String(value), 120)
}
