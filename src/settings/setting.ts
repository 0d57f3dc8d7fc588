import type { z } from 'zod'

export interface SettingInfo {
  /** One sentence for `--help` and the reference page. */
  description: string
  /** The flag's placeholder, such as `N` or `ID...`. A switch has none. */
  value?: string
  /** Another name for the flag. */
  alias?: string
  /** Never written to a file or the terminal. */
  secret?: true
  /** It changes what a case sends or how it is judged, so a rerun command must repeat it. */
  shapesCases?: true
}

export interface Setting<Schema extends z.ZodType = z.ZodType> extends SettingInfo {
  schema: Schema
}

/** Defines a setting once. Its flag, variable, help and reference entry all derive from this. */
export function setting<Schema extends z.ZodType>(
  schema: Schema,
  info: SettingInfo,
): Setting<Schema> {
  return { schema, ...info }
}

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`
}

export function variableOf(key: string, target?: string): string {
  const words = ['tool-eval', ...(target === undefined ? [] : [target]), flagOf(key).slice(2)]
  return words.join('_').replace(/\W/g, '_').toUpperCase()
}
