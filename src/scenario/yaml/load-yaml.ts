import { basename, extname, relative } from 'node:path'
import { digest } from '../../digest.ts'
import { messageOf } from '../../errors.ts'
import type { LoadedScenario } from '../define-scenario.ts'
import { defineTool, type Tool } from '../tool.ts'
import { compileScenario } from './compile-scenario.ts'
import type { Warn } from './cut-text.ts'
import { fileSchema } from './file-schema.ts'
import { pathOfList, readToolList, toolsIn } from './tool-list.ts'
import { readYamlFile, type YamlFile, type YamlPath } from './yaml-file.ts'

export function loadYamlScenarios(path: string, root: string, warn?: Warn): LoadedScenario[] {
  const file = readYamlFile(path, relative(root, path), warn)
  const { tools, system, scenarios } = file.check(fileSchema, file.value, [])
  const common = loadTools(tools, path, file, ['tools'])
  const category = basename(path, extname(path))
  return scenarios.map((own, index) => {
    const at = ['scenarios', index]
    if (scenarios.slice(0, index).some(({ id }) => id === own.id)) {
      throw file.mistake([...at, 'id'], `two scenarios have the id ${own.id}. Rename one of them.`)
    }
    const offered = own.tools ? loadTools(own.tools, path, file, [...at, 'tools']) : common
    const scenario = compileScenario({ system, category, ...own }, { file, offered, at })
    // Of its own checks and mocks alone, so that editing one scenario revises no other.
    return { scenario, file: path, sourceDigest: digest([own.results, own.turns, own.expect]) }
  })
}

function loadTools(written: unknown, path: string, file: YamlFile, at: YamlPath): Tool[] {
  const tools: Tool[] = []
  for (const [index, entry] of [written ?? []].flat().entries()) {
    try {
      const listed =
        typeof entry === 'string'
          ? readToolList(pathOfList(entry, path), file.warn)
          : toolsIn(entry)
      for (const tool of listed) {
        if (tools.some(({ name }) => name === tool.name)) {
          throw new Error(`two tools are named ${tool.name}. Keep one of them.`)
        }
        tools.push(defineTool(tool))
      }
    } catch (error) {
      throw file.mistake([...at, index], messageOf(error))
    }
  }
  return tools
}
