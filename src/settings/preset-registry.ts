/** A stretch of a preset's run. A suite may have several. */
export interface PresetPart {
  suite: string
  /** The scenarios that it takes. By default all that no other part names. */
  scenarios?: readonly string[]
  /**
   * Whether it leaves a scenario to a run of the whole suite, on a target whose own API is `api`.
   * A baseline may hold such a case, and its absence is no doubt.
   */
  omits?(scenario: string, api: string, settings: object): boolean
  /** Values for the settings that the user leaves unset. */
  settings?: Record<string, unknown>
  /** A setting of the user's that those would clash with, and so give way to. */
  unless?: string
}

const known = new Map<string, readonly PresetPart[]>()

export function registerPreset(name: string, parts: readonly PresetPart[]): void {
  known.set(name, parts)
}

export const knownPresets = (): string[] => [...known.keys()]

/** In running order. There are none without a preset. */
export const partsOf = (preset: string | undefined): readonly PresetPart[] =>
  known.get(preset ?? '') ?? []

/** Whether the run's preset leaves out this scenario. A suite that the user named runs whole. */
export function presetOmits(
  settings: { preset?: string; suites?: readonly string[]; api?: string },
  { suite, scenario }: { suite: string; scenario: string },
): boolean {
  const { preset, suites = [], api = 'chat' } = settings
  const parts = suites.includes(suite) ? [] : partsOf(preset)
  return parts.some((part) => part.suite === suite && part.omits?.(scenario, api, settings))
}
