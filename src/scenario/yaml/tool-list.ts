import { basename, dirname, resolve } from 'node:path'
import type { ToolSpec } from '../../client/types.ts'
import { messageOf } from '../../errors.ts'
import { readText } from '../../files/read-text.ts'
import { isRecord, listAt, textAt, tryParseJson, valueAt } from '../../json.ts'
import type { Warn } from './cut-text.ts'
import { readYamlFile } from './yaml-file.ts'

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
  const asYaml = (): unknown => readYamlFile(path, basename(path), warn).value
  const found = replies.length > 0 ? replies : isOneALine ? messages : [asYaml()]
  try {
    if (found.length === 0) throw new Error(`it is empty. ${FORMS}.`)
    return found.flatMap(toolsIn)
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`)
  }
}

/** A path typed on Windows works elsewhere too. */
export function pathOfList(typed: string, scenarioFile: string): string {
  return resolve(dirname(scenarioFile), typed.replaceAll('\\', '/'))
}

/** The tool lists that a scenario file names, as far as it can be read. */
export function toolListsOf(scenarioFile: string): string[] {
  try {
    const whole = readYamlFile(scenarioFile, scenarioFile).value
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
