import { posix } from 'node:path'
import { matchesGlob } from '../world/search.ts'
import { joinLines, ROOT, resolvePath, ToolError } from '../world/workspace.ts'
import { filesBelow, type Program, readOptions } from './program.ts'

const copying =
  (moves: boolean): Program =>
  (args, process) => {
    const { workspace, folder } = process
    const { operands } = readOptions(args, 'r R f v a p')
    const typed = operands.pop()
    if (!typed || operands.length === 0) throw new ToolError('missing file operand')
    const target = resolvePath(typed, folder)
    const isInto =
      typed.endsWith('/') || workspace.isFolder(target) || workspace.madeFolders.has(target)
    for (const source of operands) {
      const from = resolvePath(source, folder)
      const to = isInto ? posix.join(target, posix.basename(from)) : target
      for (const { path } of filesBelow(source, process)) {
        workspace.write(to + path.slice(from.length), workspace.read(path))
        if (moves && to !== from) workspace.write(path, undefined)
      }
    }
    return ''
  }

const find: Program = (args, process) => {
  const end = args.findIndex((arg) => /^[-!]/.test(arg))
  const places = args.splice(0, end < 0 ? args.length : end)
  const command = args.includes('-exec') ? args.splice(args.indexOf('-exec')).slice(1, -1) : []
  const folders = args.join(' ').includes('-type d')
  let found = (places.length > 0 ? places : ['.']).flatMap((place) =>
    filesBelow(place, process).map(({ name }) => ({
      place,
      name: folders ? posix.dirname(name) : name,
    })),
  )
  while (args.length > 0) {
    const isNegated = /^(!|-not)$/.test(args[0] ?? '') && Boolean(args.shift())
    const [test = '', value = ''] = args.splice(0, 2)
    const tests: Record<string, (name: string, place: string) => boolean> = {
      '-type': () => true,
      '-print': () => true,
      '-name': (name) => matchesGlob(posix.basename(name), value),
      '-iname': (name) => matchesGlob(posix.basename(name).toLowerCase(), value.toLowerCase()),
      '-path': (name) => matchesGlob(name.replaceAll('/', ':'), value.replaceAll('/', ':')),
      '-maxdepth': (name, place) => posix.relative(place, name).split('/').length <= Number(value),
    }
    const passes = Object.hasOwn(tests, test) && tests[test]
    if (!passes) throw new ToolError(`${test} is not available here`)
    found = found.filter(({ name, place }) => passes(name, place) !== isNegated)
  }
  const names = [...new Set(found.map(({ name }) => name))]
  if (command.length === 0 || names.length === 0) return joinLines(names)
  return process.run(command.flatMap((word) => (word === '{}' ? names : word)))
}

export const FILE_PROGRAMS: Record<string, Program> = {
  find,
  mv: copying(true),
  cp: copying(false),
  pwd: (_, { folder }) => `${posix.join(ROOT, folder)}\n`,
  cd([typed = ROOT], process) {
    filesBelow(typed, process)
    process.folder = resolvePath(typed, process.folder)
    return ''
  },
  mkdir(args, { workspace, folder }) {
    for (const name of readOptions(args, 'p').operands) {
      workspace.madeFolders.add(resolvePath(name, folder))
    }
    return ''
  },
  touch(args, { workspace, folder }) {
    for (const path of args.map((name) => resolvePath(name, folder))) {
      workspace.write(path, workspace.files.get(path) ?? '')
    }
    return ''
  },
  rm(args, process) {
    const { operands, has } = readOptions(args, 'r R f v')
    const { workspace, folder } = process
    for (const typed of operands) {
      const path = resolvePath(typed, folder)
      if (workspace.isFolder(path) && !has('r', 'R'))
        throw new ToolError(`${typed}: Is a directory`)
      if (!has('f')) filesBelow(typed, process)
      for (const file of workspace.under(path)) workspace.write(file, undefined)
    }
    return ''
  },
  rmdir: () => '',
  ls(args, process) {
    const { operands, has } = readOptions(args, 'l a A h R F t r d p S')
    const lists = (operands.length > 0 ? operands : ['']).map((typed) => {
      const place = resolvePath(typed, process.folder)
      if (process.workspace.files.has(place) || has('d')) return `${typed}\n`
      const names = filesBelow(typed, process).map(({ path }) => posix.relative(place, path))
      const entries = has('R') ? names : names.map((name) => name.replace(/\/.*/, '/'))
      return (operands.length > 1 ? `${typed}:\n` : '') + joinLines([...new Set(entries)])
    })
    return lists.join('')
  },
}
