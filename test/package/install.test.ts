import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { condaBin, installOnce } from '../live/provision.ts'
import { config, createProject, ROOT } from '../support/project.ts'

const SCENARIO = `
  import { expect } from 'vitest'
  import { defineScenario, defineTool, mentioning } from 'vitest-tool-eval'
  import { z } from 'zod'
  const find = defineTool({ name: 'find', description: 'Finds.', parameters: z.object({ id: z.string() }) })
  export default defineScenario({
    id: 'mine',
    title: 'finds an order',
    setup: (random) => ({ id: random.id('ord') }),
    tools: () => [find.returns({ status: 'open' })],
    user: ({ id }) => 'Find ' + id,
    check(trace, { id }) {
      expect(trace).toHaveCalledTool(find, { id: mentioning(id) })
      // @ts-expect-error The tool has no such argument.
      expect(trace).not.toHaveCalledTool(find, { name: 'x' })
      expect(trace).toHaveAnswered('open')
    },
    solution: ({ id }) => [find.call({ id }), 'It is open.'],
  })`

const FILES = {
  'package.json': '{ "type": "module", "private": true }',
  'vitest.config.ts': config({
    targets: {
      demo: { simulator: true, short: true, include: ['mine.ts'] },
      gate: { simulator: true, preset: 'upgrade', contextSize: 8192, baseline: 'gate.json' },
    },
  }),
  'mine.ts': SCENARIO,
  'own.test.ts': "import { test, expect } from 'vitest'\ntest('own', () => expect(1 + 1).toBe(2))",
}

const scratch = mkdtempSync(join(tmpdir(), 'tool-eval-package-'))
const exec = (command, args, cwd) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' })
const sources = {}

beforeAll(() => {
  exec('npx', ['tsc'], ROOT)
  const packed = exec(
    'npm',
    ['pack', '--ignore-scripts', '--silent', '--pack-destination', scratch],
    ROOT,
  )
  sources['npm pack'] = join(scratch, packed.trim().split('\n').at(-1))

  // A repository of the working tree, so that changes not yet committed are tested too.
  const repository = join(scratch, 'repository')
  for (const file of exec('git', ['ls-files', '-co', '--exclude-standard'], ROOT)
    .trim()
    .split('\n')) {
    cpSync(join(ROOT, file), join(repository, file))
  }
  const git = (...args) =>
    exec('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], repository)
  git('init')
  git('add', '.')
  git('commit', '-m', 'Test')
  sources['a git URL'] = `git+${pathToFileURL(repository)}`
})

afterAll(() => rmSync(scratch, { recursive: true, force: true }))

it('is clean under publint and @arethetypeswrong/cli', () => {
  const tarball = sources['npm pack']
  expect(exec('npx', ['publint', 'run', '--strict', tarball], ROOT)).toContain('All good')
  expect(exec('npx', ['attw', tarball], ROOT).match(/from ESM\): 🟢/g)).toHaveLength(4)
})

/** Records the preset's baseline, and gates a sound server and a broken one. */
async function expectGate(project, vitest, env = {}) {
  const gate = (flags, more) =>
    project.shell(`${vitest} --project gate ${flags}`, { ...env, ...more })
  const runs = [await gate('-u'), await gate(''), await gate('', { TOOL_EVAL_FAULT: 'leak' })]
  expect(
    runs.map(({ code }) => code),
    runs.map(({ output }) => output).join(''),
  ).toEqual([0, 0, 1])
}

it.each(['npm pack', 'a git URL'])('gates when pnpm installed it from %s', async (source) => {
  const installed = installOnce('pnpm-10', (to) =>
    exec('npm', ['install', '--prefix', to, 'pnpm@10']),
  )
  const pnpm = `'${join(installed, '../node_modules/.bin/pnpm')}'`
  const project = createProject(FILES, { bare: true })
  const add = () => project.shell(`${pnpm} add -D vitest@4 '${sources[source]}'`)
  if (source === 'a git URL') {
    // pnpm builds a git dependency only once it is allowed to, and prints the lines that allow it.
    const [allowing] = /^onlyBuiltDependencies:\n.+/m.exec((await add()).output)
    project.write('pnpm-workspace.yaml', allowing)
  }
  const { code, output } = await add()
  expect(code, output).toBe(0)
  await expectGate(project, `${pnpm} exec vitest`)
})

describe.each([
  [4, 20],
  [5, 24],
])('on Vitest %d with Node %d', (vitest, node) => {
  it.each(['npm pack', 'a git URL'])('runs when installed from %s', async (source) => {
    const own = process.version.startsWith(`v${node}.`)
    const PATH = [
      ...(own ? [] : [condaBin(`node${node}`, `nodejs=${node}`)]),
      process.env.PATH,
    ].join(delimiter)
    const project = createProject(FILES, { bare: true })
    const succeed = async (line) => {
      const { code, output } = await project.shell(line, { PATH })
      expect(code, `${line}\n${output}`).toBe(0)
      return output
    }

    await succeed(
      `npm install --prefer-offline vitest@${vitest} zod @types/node@${node} '${sources[source]}'`,
    )
    expect(await succeed('npx vitest --version')).toMatch(
      new RegExp(`vitest/${vitest}\\..* node-v${node}\\.`),
    )
    expect(await succeed('npx vitest --project demo')).toContain('100.0 (16 of 16 scored)')
    expect(await succeed('npx tool-eval --project demo --scenarios mine')).toContain(
      '(1 of 1 scored)',
    )
    if (vitest === 5) await expectGate(project, 'npx vitest', { PATH })
    if (source !== 'npm pack') return

    expect(await succeed('npx vitest --project tests --project demo -t "own|TC-10"')).toMatch(
      /Tests +2 passed \| 15 skipped/,
    )
    expect((await succeed('npx vitest list --project demo')).match(/tool-calls\//g)).toHaveLength(
      16,
    )
    for (const shard of ['1/2', '2/2'])
      await succeed(`npx vitest --project demo --shard ${shard} --reporter blob`)
    expect(await succeed('npx vitest --project demo --merge-reports')).toContain(
      '100.0 (16 of 16 scored)',
    )
    const tsc = join(ROOT, 'node_modules/.bin/tsc')
    await succeed(
      `'${tsc}' --noEmit --strict --skipLibCheck --module nodenext mine.ts vitest.config.ts`,
    )
  })
})
