import { z } from 'zod'
import { messageOf, UsageError } from '../../errors.ts'
import { readText } from '../../files/read-text.ts'
import { isRecord, isTooDeep } from '../../json.ts'
import { loadNow } from '../../own-package.ts'
import { oneLine } from '../../text/printable.ts'
import { joinLines } from '../../text/shell-words.ts'
import { fillTemplate } from './template.ts'

/** A sparkrun or spark-vllm-docker recipe, with its placeholders filled. */
export interface Recipe {
  model?: string
  runtime?: string
  container?: string
  command?: string
  defaults: ReadonlyMap<string, string>
  env: Record<string, string>
}

const text = z.string().trim().nullish()
const values = z.record(z.string(), z.unknown()).nullish()
const recipeSchema = z.object({
  recipe_version: z.coerce
    .string()
    .regex(/^[12](\.0)?$/, 'only versions 1 and 2 are known')
    .optional(),
  model: text,
  runtime: text,
  container: text,
  command: text,
  defaults: values,
  env: values,
})

const INDENTATION =
  'A recipe pasted from a web page often loses its indentation: copy it from the raw file.'

/** Reads a recipe of version 1 or 2. Nothing in it is run. */
export function readRecipe(path: string): Recipe {
  const source = readText(path, 'the recipe')
  try {
    return parseRecipe(source)
  } catch (error) {
    throw new UsageError(`Cannot use the recipe ${path}: ${oneLine(messageOf(error))}`)
  }
}

function parseRecipe(source: string): Recipe {
  const document = parseYaml(source)
  // Without its indentation a block is empty, and its lines have become keys of their own.
  const emptied = ['defaults', 'command'].find((key) => key in document && !document[key])
  if (emptied && (emptied === 'command' || 'port' in document || 'host' in document)) {
    throw new Error(`"${emptied}" is empty. ${INDENTATION}`)
  }
  const { data, error } = recipeSchema.safeParse(document)
  if (!data) throw new Error(`${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}.`)
  if (!data.model && !data.command) throw new Error('it has neither a "model" nor a "command".')

  const known = new Map(textsOf({ model: data.model, ...data.defaults }))
  const filled = (entries: [string, string][]): [string, string][] =>
    entries.map(([name, value]) => [name, fillTemplate(value, known)])
  return {
    model: data.model || undefined,
    runtime: data.runtime || undefined,
    container: data.container || undefined,
    command: data.command ? joinLines(fillTemplate(data.command, known)) : undefined,
    defaults: new Map(filled([...known])),
    env: Object.fromEntries(textsOf(data.env ?? {})),
  }
}

function parseYaml(source: string): Record<string, unknown> {
  // Settings are resolved synchronously, and few runs need this library.
  const { parse } = loadNow<typeof import('yaml')>('yaml')
  let document: unknown
  try {
    document = parse(withoutPasteMarks(source), { merge: true, logLevel: 'error' })
  } catch (error) {
    // The error's own excerpt of the file may hold a key.
    const [problem] = messageOf(error).split(/:?\n/)
    throw new Error(`it is not YAML (${problem}). ${INDENTATION}`)
  }
  if (isTooDeep(document)) throw new Error('it never ends, as when an anchor holds itself.')
  if (isRecord(document)) return document
  throw new Error('it should be YAML with keys such as "model" and "command".')
}

/** A copy from a web page brings its code fence along, and has no-break spaces for spaces. */
function withoutPasteMarks(source: string): string {
  return source.replace(/^```\w*[ \t]*$/gm, '').replaceAll('\u00a0', ' ')
}

function textsOf(record: Record<string, unknown>): [string, string][] {
  return Object.entries(record)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => [name, typeof value === 'object' ? JSON.stringify(value) : `${value}`])
}
