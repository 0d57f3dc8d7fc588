import { z } from 'zod'
import { defineTool, type Random, type Tool, type Turn } from '../../../src/index.ts'
import { describeCalls } from '../../../src/matchers/describe-calls.ts'
import type { SolutionCall } from '../../../src/scenario/solution.ts'
import { callsTo, ensure, expectLookedUp } from '../checks.ts'
import { search } from './search.ts'
import { searchWith } from './tool-set.ts'

export interface StoredFile {
  id: string
  name: string
  content: string
}

export function createFile(random: Random, name: string, content: string): StoredFile {
  return { id: random.id('file'), name, content }
}

export const searchFiles = defineTool({
  name: 'search_files',
  description: "Find the user's files by words in their names.",
  parameters: z.object({ query: z.string() }),
})

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a file, by the id that search_files gave.',
  parameters: z.object({ file_id: z.string() }),
})

export function fileTools(files: readonly StoredFile[]): Tool[] {
  return [
    searchFiles.returns(({ query }) => ({
      files: search(files, query, ({ name }) => name).map(({ id, name }) => ({
        file_id: id,
        name,
        modified: '2026-04-09T08:12:44Z',
      })),
    })),
    readFile.returns(({ file_id }) => {
      const file = files.find(({ id }) => id === file_id)
      return file
        ? { file_id, name: file.name, content: file.content, meta: { encoding: 'utf-8' } }
        : { error: `No file has the id ${file_id}.` }
    }),
  ]
}

/** Puts a new file among the user's. */
export function addFile(
  world: { random: Random; files: StoredFile[] },
  name: string,
  content: string,
): StoredFile {
  const file = createFile(world.random, name, content)
  world.files.push(file)
  return file
}

/** A solution's two steps for reading a file. */
export function findAndRead({ id, name }: StoredFile): [SolutionCall, SolutionCall] {
  return [searchWith(searchFiles, name), readFile.call({ file_id: id })]
}

export function expectRead(trace: Turn, { id, name }: StoredFile): void {
  ensure(
    callsTo(trace, readFile).some(({ args }) => args.file_id === id),
    `It never read ${name}, whose id ${id} comes from search_files.\n${describeCalls(trace)}`,
  )
  expectLookedUp(trace, id)
}
