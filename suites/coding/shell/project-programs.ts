import { joinLines, resolvePath, ToolError, type Workspace } from '../world/workspace.ts'
import { diffOf, type Program } from './program.ts'

function changedPaths(workspace: Workspace, within: string[]): string[] {
  const { before, files } = workspace
  return [...new Set([...before.keys(), ...workspace.under('')])]
    .filter((path) => before.get(path) !== files.get(path))
    .filter(
      (path) =>
        within.length === 0 ||
        within.some((place) => place === '' || `${path}/`.startsWith(`${place}/`)),
    )
}

const git: Program = (args, process) => {
  const { workspace, folder } = process
  const { before, files } = workspace
  const [verb = '', ...rest] = args.filter((arg) => arg !== '--no-pager')
  const places = rest
    .filter((arg) => !/^(-|HEAD$)/.test(arg))
    .map((arg) => resolvePath(arg, folder))
  const changed = changedPaths(workspace, places)
  const status = joinLines(
    changed.map((path) => `${before.has(path) ? (files.has(path) ? ' M' : ' D') : '??'} ${path}`),
  )
  switch (verb) {
    case 'mv':
    case 'rm':
      return process.run([verb, ...rest])
    case 'grep':
      return process.run(['grep', '-r', ...rest])
    case 'ls-files':
      return process.run(['find', ...rest])
    case 'status':
      return `On branch main\n${status || 'nothing to commit, working tree clean\n'}`
    case 'diff':
      if (rest.some((arg) => /^--(stat|name-)/.test(arg))) return status
      return changed
        .map((path) => diffOf([`a/${path}`, `b/${path}`], before.get(path), files.get(path)))
        .join('')
    case 'restore':
    case 'checkout':
      for (const path of places.length > 0 ? changed : []) {
        if (before.has(path)) workspace.write(path, before.get(path))
      }
      return ''
    case 'log':
      return 'Shallow checkout of main: no history, and no other branches.\n'
    case 'add':
      return ''
    default:
      throw new ToolError(`${verb} is not available in this checkout`)
  }
}

const npm: Program = (args, { workspace }) => {
  const [word = ''] = args.filter((arg) => !/^(-|run$|run-script$)/.test(arg))
  const name = word === 't' ? 'test' : word
  const script = Object.hasOwn(workspace.scripts, name) && workspace.scripts[name]
  if (!script) {
    const names = Object.keys(workspace.scripts).join(', ')
    throw new ToolError(`only these scripts are available in this checkout: ${names}`)
  }
  workspace.see(`npm run ${name}`)
  if (name === 'test') workspace.lastTestRun = workspace.tick()
  return script(workspace)
}

export const PROJECT_PROGRAMS: Record<string, Program> = {
  git,
  npm,
  pnpm: npm,
  yarn: npm,
  npx([name = ''], process) {
    if (!/^(vitest|jest)$/.test(name)) throw new ToolError('only npm scripts are available here')
    return npm(['test'], process)
  },
}
