import { z } from 'zod'
import { UsageError } from '../errors.ts'
import { isRecord } from '../json.ts'
import { shorten } from '../text/format.ts'
import { didYouMean } from '../text/nearest.ts'
import { applyPreset } from './apply-preset.ts'
import { normalizeBaseUrl, publicUrl } from './base-url.ts'
import { secretsInCommand } from './command-secrets.ts'
import { checkVariableNames, type Environment } from './environment.ts'
import { allSettings, type Settings, settingNamed } from './schema.ts'
import { flagOf, variableOf } from './setting.ts'
import { defaultSuite, selectedSuites, suitesSelecting } from './suite-registry.ts'

type Values = Partial<Record<string, unknown>>

export interface SettingSources {
  name: string
  flags?: Values
  environment?: Environment
  target?: Values
  defaults?: Values
  /** What `include` gives to run when no suite is named. */
  included?: string[]
  /** Reads just these, and lets unknown ones pass, since they may be those of a suite yet to load. */
  only?: string[]
}

export interface ResolvedSettings {
  settings: Settings
  /** Settings that came from a flag or a variable, which a config file would not give again. */
  overridden: string[]
}

interface Layer {
  values: Values
  /** How the user wrote a setting in this layer. */
  spell(key: string): string
  overrides?: true
}

/** A higher layer that picks one setting of a set also replaces the others from lower layers. */
const ALTERNATIVES: string[][] = [
  ['contextPressure', 'contextPressureSweep'],
  ['baseUrl', 'simulator'],
]

/** Applies the precedence: flag, target's variable, generic variable, target, defaults. */
export function resolveSettings(sources: SettingSources): ResolvedSettings {
  const layers = stackLayers(sources)
  const known = allSettings().filter(([key]) => sources.only?.includes(key) ?? true)
  const schema = z.object(Object.fromEntries(known.map(([key, { schema }]) => [key, schema])))
  const chosen = new Map<string, Layer>()
  for (const layer of layers) {
    for (const [key] of known) {
      if (layer.values[key] !== undefined && !chosen.has(key)) chosen.set(key, layer)
    }
  }
  const input = Object.fromEntries([...chosen].map(([key, layer]) => [key, layer.values[key]]))
  const parsed = schema.safeParse(input)
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => {
      const key = path[0] as string
      return `${chosen.get(key)?.spell(key)} cannot be ${showValue(key, input[key])}. ${message}`
    })
    throw new UsageError(problems.join('\n'))
  }

  const rank = (key: string): number => layers.indexOf(chosen.get(key) as Layer)
  const drop = (key: string): void => {
    chosen.delete(key)
    delete input[key]
  }
  if (chosen.has('suites') && rank('suites') < rank('preset')) drop('preset')
  for (const keys of ALTERNATIVES) {
    const [winner, loser] = keys
      .filter((key) => chosen.has(key) && parsed.data[key] !== false)
      .sort((a, b) => rank(a) - rank(b))
    if (!winner || !loser) continue
    if (rank(winner) === rank(loser)) {
      const [first, second] = [winner, loser].map((key) => chosen.get(key)?.spell(key))
      throw new UsageError(`${first} and ${second} do not go together. Keep one of them.`)
    }
    drop(loser)
  }
  const settings = schema.parse(input) as Settings
  if (!chosen.has('suites')) {
    const others = [...(sources.included ?? []), ...suitesSelecting('instead', settings)]
    const isAskedFor = [...chosen.keys()].some(
      (key) => settingNamed(key)?.suite === defaultSuite() && parsed.data[key],
    )
    const first = others.length === 0 || isAskedFor ? [defaultSuite()] : []
    settings.suites = [...new Set([...first, ...others])]
  }
  applyPreset(settings, (key) => chosen.has(key))
  for (const [key, { follows, suite = '' }] of known) {
    if (!follows || !chosen.has(follows) || chosen.has(key)) continue
    if (selectedSuites(settings).includes(suite)) Reflect.set(settings, key, parsed.data[follows])
  }
  return {
    settings,
    overridden: [...chosen].filter(([, layer]) => layer.overrides).map(([key]) => key),
  }
}

function stackLayers(sources: SettingSources): Layer[] {
  const { name, flags = {}, environment = {}, target = {}, defaults = {} } = sources
  const config: Layer[] = [
    { values: target, spell: (key) => `targets.${name}.${key}` },
    { values: defaults, spell: (key) => `defaults.${key}` },
  ]
  const odd = config.find(({ values }) => !isRecord(values))
  if (odd) throw new UsageError(`${odd.spell('').slice(0, -1)} must be an object.`)
  if (!sources.only) {
    config.forEach(checkKeys)
    checkVariableNames(environment, name)
  }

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
  const entries = allSettings().map(([key]) => [key, environment[spell(key)]?.trim() || undefined])
  return { values: Object.fromEntries(entries), spell, overrides: true }
}

function checkKeys({ values, spell }: Layer): void {
  for (const key of Object.keys(values)) {
    if (!settingNamed(key)) {
      const known = allSettings().map(([name]) => name)
      throw new UsageError(`Unknown setting ${spell(key)}.${didYouMean(key, known)}`)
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

function showValue(key: string, value: unknown): string {
  const text = JSON.stringify(value) ?? String(value)
  const mayHoldSecret =
    settingNamed(key)?.secret ||
    (/Url$/.test(key) && /[@?]/.test(text)) ||
    secretsInCommand(text).length > 0 ||
    /(key|secret|password|token)\W+:/i.test(text)
  return mayHoldSecret ? 'the value given' : shorten(text, 120)
}
