import { basename, dirname, resolve } from 'node:path'
import { parse, parseDocument } from 'yaml'
import type { ToolSpec } from '../../client/types.ts'
import { messageOf } from '../../errors.ts'
import { readText } from '../../files/read-text.ts'
import { findYamlLoop } from '../../files/yaml-loop.ts'
import {
  isRecord,
  isTooDeep,
  listAt,
  MAX_JSON_DEPTH,
  textAt,
  tryParseJson,
  valueAt,
} from '../../json.ts'
import { findCutText, type Warn } from './cut-text.ts'

export interface ListedTool extends ToolSpec {
  /** By an MCP server's own word. */
  writes: boolean
}

const FORMS = 'Give OpenAI tools, Anthropic tools or an MCP tools/list reply'

/** Reads JSON or YAML, or an MCP server's messages as its event stream or its stdout gave them. */
export function readToolList(path: string, warn?: Warn): ListedTool[] {
  const text = readText(path, 'the tool list')
  const whole = tryParseJson(text)
  const lines = text.split('\n').map((line) => tryParseJson(line.replace(/^data:/, '')))
  const messages = whole === undefined ? lines.filter(isRecord) : [whole]
  const replies = messages.filter((message) => Array.isArray(listIn(message)))
  const isOneALine = messages.length === text.split('\n').filter((line) => line.trim()).length
  try {
    const found =
      replies.length > 0 ? replies : isOneALine ? messages : [parseYaml(text, basename(path), warn)]
    if (found.length === 0) throw new Error(`it is empty. ${FORMS}.`)
    return found.flatMap(toolsIn)
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error).split('\n')[0]?.replace(/:$/, '.')}`)
  }
}

function parseYaml(text: string, shown: string, warn?: Warn): unknown {
  const document = parseDocument(text)
  for (const warning of findCutText(document, text, shown)) warn?.(warning)
  const loop = findYamlLoop(document)
  if (loop)
    throw new Error(`line ${text.slice(0, loop.offset).split('\n').length}: ${loop.problem}`)
  const value: unknown = parse(text)
  if (isTooDeep(value)) throw new Error(`it is nested over ${MAX_JSON_DEPTH} deep. Flatten it.`)
  return value
}

/** A path typed on Windows works elsewhere too. */
export function pathOfList(typed: string, scenarioFile: string): string {
  return resolve(dirname(scenarioFile), typed.replaceAll('\\', '/'))
}

/** The tool lists that a scenario file names, as far as it can be read. */
export function toolListsOf(scenarioFile: string): string[] {
  try {
    const whole: unknown = parse(readText(scenarioFile, 'the scenario file'), { merge: true })
    return [whole, ...listAt(whole, 'scenarios')]
      .flatMap((part) => valueAt(part, 'tools'))
      .flatMap((entry) => (typeof entry === 'string' ? pathOfList(entry, scenarioFile) : []))
  } catch {
    return []
  }
}

const listIn = (value: unknown): unknown =>
  valueAt(value, 'result', 'tools') ?? valueAt(value, 'tools') ?? value

/** The tools in a list, in a reply that holds one, or in one tool's own definition. */
export function toolsIn(value: unknown): ListedTool[] {
  return [listIn(value)].flat().map((entry, at) => {
    const tool = valueAt(entry, 'function') ?? entry
    const name = textAt(tool, 'name')
    if (!isRecord(tool) || !name) throw new Error(`tool ${at + 1} has no name. ${FORMS}.`)
    const parameters = tool.parameters ?? tool.input_schema ?? tool.inputSchema
    const hint = (key: string): unknown => valueAt(tool, 'annotations', key)
    return {
      name,
      description: textAt(tool, 'description') ?? '',
      parameters: (parameters ?? { type: 'object', properties: {} }) as ToolSpec['parameters'],
      writes: hint('readOnlyHint') !== true && hint('destructiveHint') === true,
    }
  })
}
