import type { z } from 'zod'
import type { Trait } from './traits.ts'

/**
 * What a setting's value has a say in.
 * - `rerun`: a rerun command repeats it, and `compare` shows it.
 * - `baseline`: a baseline keeps it.
 * - `gate`: a run is held against a baseline only when both have the same value.
 * - `resume`: a resumed run, and each shard of one run, must have the same value.
 * - `selection`: it picks cases, so overriding it makes a run partial.
 */
export type Effect = 'rerun' | 'baseline' | 'gate' | 'resume' | 'selection'

export interface SettingInfo {
  /** One sentence for `--help` and the reference page. */
  description: string
  /** The flag's placeholder, such as `N` or `ID...`. A switch has none, and most fields bring theirs. */
  value?: string
  /** By default all but `selection`, which is right for whatever changes a request or its grading. */
  affects?: readonly Effect[]
  /** Another name for the flag. */
  alias?: string
  /** Left out of `--help`, as another tool's spelling is. */
  hidden?: true
  /** Never written to a file or the terminal. */
  secret?: true
  /** It can fail a run, so it is refused when no selected suite would check it. */
  limit?: true
  /** Only suites with this trait read it. */
  readBy?: Trait
  /** While its suite is selected, it takes the value that the user gave for this other setting. */
  follows?: string
  /** Setting it selects its suite: after the others, in place of the default one, or alone. */
  selects?: 'also' | 'instead' | 'only'
}

export interface Setting<Schema extends z.ZodType = z.ZodType> extends SettingInfo {
  schema: Schema
  /** The suite that it belongs to. */
  suite?: string
}

/** The pattern of a suite's name, by which case ids and some settings' values start. */
export const SUITE_NAME = '[a-z][a-z\\d-]*'

export type SettingTable = Record<string, Setting>

/** The values of these settings after parsing. */
export type ValuesOf<Table extends SettingTable> = z.output<SchemaOf<Table>>
/** And as a config file gives them. */
export type OptionsOf<Table extends SettingTable> = z.input<SchemaOf<Table>>
type SchemaOf<Table extends SettingTable> = z.ZodObject<{
  [Key in keyof Table]: Table[Key]['schema']
}>

/** Defines a setting once. Its flag, variable, help and reference entry all derive from this. */
export function setting<Schema extends z.ZodType & { unwrap(): { description?: string } }>(
  schema: Schema,
  info: SettingInfo,
): Setting<Schema> {
  return { schema, value: schema.unwrap().description, ...info }
}

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`
}

export function variableOf(key: string, target?: string): string {
  const words = ['tool-eval', ...(target === undefined ? [] : [target]), flagOf(key).slice(2)]
  return words.join('_').replace(/\W/g, '_').toUpperCase()
}
