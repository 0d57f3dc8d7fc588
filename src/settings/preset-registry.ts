/** A stretch of a preset's run. A suite may have several. */
export interface PresetPart {
  suite: string
  /** The scenarios that it takes. By default all that no other part names. */
  scenarios?: readonly string[]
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
