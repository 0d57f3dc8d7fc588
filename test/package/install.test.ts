import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { condaBin } from '../live/provision.ts'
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
    targets: { demo: { simulator: true, short: true, include: ['mine.ts'] } },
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
    if (source !== 'npm pack') return

    expect(await succeed('npx vitest -t "own|TC-10"')).toMatch(/Tests +2 passed \| 15 skipped/)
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
