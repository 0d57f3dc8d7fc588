import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const CLI = join(ROOT, 'dist/src/cli/main.js')
const VITEST = join(ROOT, 'node_modules/vitest/vitest.mjs')

/** The machine's own settings must not reach a test, and no test may reach the machine's server. */
export function cleanEnvironment() {
  const foreign =
    /^(TOOL_EVAL_|VITEST|GITHUB_|FORCE_COLOR$|CI$|NODE_ENV$|TEST$|(https?|no)_proxy$)/i
  const kept = Object.entries(process.env).filter(([name]) => !foreign.test(name))
  return { ...Object.fromEntries(kept), NO_COLOR: '1' }
}

/** Starts a program. `done` gives its exit code and output, with the records that `--json` printed. */
export function start(command, args, { cwd, env = {} }) {
  const child = spawn(command, args, { cwd, env: { ...cleanEnvironment(), ...env } })
  const seen = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      seen[name] += text
    })
  }
  onTestFinished(() => void child.kill('SIGKILL'))
  const done = once(child, 'close').then(([code]) => {
    const lines = seen.stdout.split('\n').filter((line) => line.startsWith('{"formatVersion"'))
    const records = lines.map((line) => JSON.parse(line))
    return { code, ...seen, output: seen.stdout + seen.stderr, records, record: records[0] }
  })
  return { child, seen, done }
}

/** A user's folder, with this package installed unless `bare` is set. It lasts for one test. */
export function createProject(files = {}, { bare = false } = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'tool eval (test) '))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const write = (path, content) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), content)
  }
  if (!bare) {
    write('package.json', '{ "type": "module" }')
    mkdirSync(join(dir, 'node_modules/.bin'), { recursive: true })
    symlinkSync(ROOT, join(dir, 'node_modules/vitest-tool-eval'))
    symlinkSync(CLI, join(dir, 'node_modules/.bin/tool-eval'))
    symlinkSync(VITEST, join(dir, 'node_modules/.bin/vitest'))
    for (const name of ['vitest', 'zod']) {
      symlinkSync(join(ROOT, 'node_modules', name), join(dir, 'node_modules', name))
    }
  }
  for (const [path, content] of Object.entries(files)) write(path, content)

  // Node reads a machine's own certificates at every start, and these runs stay on loopback.
  const node = (script, args, env) =>
    start(process.execPath, [script, ...args], {
      cwd: dir,
      env: { NODE_EXTRA_CA_CERTS: undefined, ...env },
    })
  return {
    dir,
    write,
    read: (path) => readFileSync(join(dir, path), 'utf8'),
    /** The text of every file that the runs left. */
    saved: () =>
      readdirSync(join(dir, '.tool-eval'), { recursive: true })
        .map((path) => join(dir, '.tool-eval', path))
        .flatMap((path) => (statSync(path).isFile() ? readFileSync(path, 'utf8') : []))
        .join('\n'),
    /** The run folders, oldest first, relative to the project. */
    runs: () =>
      readdirSync(join(dir, '.tool-eval'))
        .filter((name) => name !== '.gitignore')
        .sort()
        .map((id) => `.tool-eval/${id}`),
    startCli: (args, env = {}) => node(CLI, args, env),
    cli: (args, env = {}) => node(CLI, args, env).done,
    vitest: (args, env = {}) => node(VITEST, args, env).done,
    /** Runs a command line as a user would paste it. */
    shell: (line, env = {}) => start('sh', ['-c', line], { cwd: dir, env }).done,
  }
}

/** The text of a `vitest.config.ts` that uses the plugin. */
export function config(options, test = {}) {
  return `
    import { defineConfig } from 'vitest/config'
    import { toolEval } from 'vitest-tool-eval/plugin'
    export default defineConfig({
      plugins: [toolEval(${JSON.stringify(options)})],
      test: ${JSON.stringify(test)},
    })`
}
