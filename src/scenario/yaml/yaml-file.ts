import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml'
import type { z } from 'zod'
import { messageOf, UsageError } from '../../errors.ts'
import { readText } from '../../files/read-text.ts'
import { findYamlLoop } from '../../files/yaml-loop.ts'
import { isTooDeep, MAX_JSON_DEPTH, valueAt } from '../../json.ts'
import { didYouMean } from '../../text/nearest.ts'
import { oneLine } from '../../text/printable.ts'
import { findCutText, type Warn } from './cut-text.ts'
import { KNOWN_KEYS } from './file-schema.ts'

export type YamlPath = (string | number)[]

export interface YamlFile {
  value: unknown
  warn?: Warn
  /** An error that names the file and the line of this place. */
  mistake(at: YamlPath, problem: string): UsageError
  /** The value at this place, checked against a schema. */
  check<T>(schema: z.ZodType<T>, value: unknown, at: YamlPath): T
}

/** `shown` names the file in errors. */
export function readYamlFile(path: string, shown: string, warn?: Warn): YamlFile {
  const lineCounter = new LineCounter()
  const text = readText(path, 'the scenario file')
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false })
  const errorAt = (offset: number, problem: string): UsageError =>
    new UsageError(`${shown}:${lineCounter.linePos(offset).line}: ${oneLine(problem)}`)
  const [broken] = document.errors
  if (broken) {
    const fix =
      'Indent with spaces, and put quotes around text that holds ": " or starts with a sign.'
    throw errorAt(broken.pos[0], `this is not YAML (${broken.message}). ${fix}`)
  }
  const loop = findYamlLoop(document)
  if (loop) throw errorAt(loop.offset, loop.problem)
  for (const warning of findCutText(document, text, shown)) warn?.(warning)

  const offsetOf = (at: YamlPath): number => {
    if (at.length === 0) return 0
    const parent = document.getIn(at.slice(0, -1), true)
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === at.at(-1))?.key
      : document.getIn(at, true)
    return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(at.slice(0, -1))
  }
  const mistake: YamlFile['mistake'] = (at, problem) => errorAt(offsetOf(at), problem)
  const check: YamlFile['check'] = (schema, value, at) => {
    const parsed = schema.safeParse(value)
    if (parsed.success) return parsed.data
    // A misspelt key also leaves one missing, and the spelling is the thing to mend.
    const { issues } = parsed.error
    const issue = (issues.find(({ code }) => code === 'unrecognized_keys') ??
      issues[0]) as z.core.$ZodIssue
    const within = issue.path as YamlPath
    if (issue.code === 'unrecognized_keys') {
      const [key = ''] = issue.keys
      const hint = didYouMean(
        key,
        KNOWN_KEYS.filter((known) => known !== key),
      )
      throw mistake(
        [...at, ...within, key],
        `${key} is no key here.${hint || ' Check its spelling and its indentation.'}`,
      )
    }
    const name = within.findLast((key) => typeof key === 'string') ?? 'the file'
    const isMissing = within.length > 0 && valueAt(value, ...within) === undefined
    const kinds: Record<string, string> = {
      array: 'a list',
      object: 'keys with values',
      record: 'keys with values',
      string: 'text, in quotes if need be',
    }
    const rule =
      issue.code === 'invalid_type'
        ? `Write it as ${kinds[issue.expected] ?? `a ${issue.expected}`}`
        : issue.message
    throw mistake(
      [...at, ...within],
      isMissing ? `${name} is missing. Add it.` : `${name} is not right. ${rule}.`,
    )
  }
  let value: unknown
  try {
    value = document.toJS({ maxAliasCount: 10_000 })
  } catch (error) {
    const alias = /: (\S+)$/.exec(messageOf(error))?.[1]
    throw errorAt(
      Math.max(0, text.indexOf(`*${alias}`)),
      `${messageOf(error)}. Put quotes around text that starts with *.`,
    )
  }
  if (isTooDeep(value)) throw errorAt(0, `it is nested over ${MAX_JSON_DEPTH} deep. Flatten it.`)
  return { value, warn, mistake, check }
}
