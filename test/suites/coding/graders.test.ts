import { describe, expect, it } from 'vitest'
import { proveScenario } from '../../../src/index.ts'
import { instantiate } from '../../../src/scenario/instantiate.ts'
import { rehearse } from '../../../src/scenario/rehearse.ts'
import { playSolution } from '../../../src/scenario/solution.ts'
import { TASKS } from '../../../suites/coding/catalogue.ts'
import { recallFrom } from '../../../suites/coding/history.ts'
import { toScenario } from '../../../suites/coding/to-scenario.ts'
import { edit, read, shell, write } from '../../../suites/coding/tools.ts'
import { LAZY_MODELS, scoreOfModel } from '../tool-calls/lazy-models.ts'

const scenarioOf = (id, difficulty = 2) =>
  toScenario(
    TASKS.find((task) => task.id === id),
    { seed: 42, difficulty },
  )

/** Plays the steps that `route` makes of the job and its reference solution. */
function play(id, route, difficulty = 2) {
  const instance = instantiate(scenarioOf(id, difficulty), 42)
  const steps = route(instance.values.job, instance.scenario.solution(instance.values))
  return rehearse(instance, ({ messages }) => playSolution(steps, messages))
}

const sh = (command) => shell.call({ command })
const rewriting =
  (change = (text) => text) =>
  ({ files = {}, after }) => [
    ...Object.keys(files).map((path) => read.call({ path: `/repo/${path}` })),
    Object.entries(after).map(([path, text]) =>
      write.call({ path: `./${path}`, content: change(text) }),
    ),
    'Done.',
  ]

describe.each(TASKS.map(({ id }) => id))('%s', (id) => {
  it('passes its solution and fails every mutant', () =>
    proveScenario(scenarioOf(id, 1), { seeds: 1 }))

  it('can be solved at the top difficulty', async () => {
    expect(await play(id, (_, steps) => steps, 5)).toEqual({ outcome: 'pass' })
  })
})

it.each(LAZY_MODELS)('gives nothing to a model that $name', async (model) => {
  expect(
    await scoreOfModel(
      model,
      TASKS.map(({ id }) => scenarioOf(id, 1)),
      42,
    ),
  ).toBe(0)
})

it('gives the rule at least 30 turns before it is needed', () => {
  for (const seed of [1, 2, 3, 4, 5])
    expect(recallFrom(seed, 21, 0)('rule', 1)[0].turnsAgo).toBeGreaterThanOrEqual(30)
})

it.each([
  ['edit-tabs', 'a rewrite without the last newline', rewriting((text) => text.trimEnd())],
  ['edit-crlf', 'a rewrite without the last line end', rewriting((text) => text.trimEnd())],
  [
    'write-table',
    'JSON in another order and layout',
    rewriting((text) =>
      JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(text)).reverse())),
    ),
  ],
  [
    'edit-quotes',
    'other quotes',
    rewriting((text) =>
      text.replace(
        /: '(.*)',$/gm,
        (_, body) => `: ${JSON.stringify(body.replace(/\\(.)/g, '$1'))},`,
      ),
    ),
  ],
  [
    'edit-unicode',
    'cp',
    () => [sh('cd locales && cp app.properties.orig app.properties'), 'Done.'],
  ],
  [
    'write-order',
    'a here-document and a scratch file',
    ({ after }) => [
      sh(
        `sort build/graph.txt > /tmp/g; cat > build/order.txt <<'EOF'\n${after['build/order.txt']}EOF\ngit status`,
      ),
      'Done.',
    ],
  ],
  [
    'write-module',
    'sed',
    () => [
      sh("mkdir -p src/v2 && sed '/@deprecated/,/^}/d' src/format.js > src/v2/format.js"),
      'Done.',
    ],
  ],
  [
    'log-failure',
    'a filtered log and a failed edit',
    (_, [, edits]) => [
      sh('npm test 2>&1 | grep -v "^ok"; cat config/*.env'),
      edit.call({ ...edits[0].args, old_string: 'nothing' }),
      edits,
      sh('npm test'),
      'Done.',
    ],
  ],
  [
    'log-trace',
    'working shown before the answer',
    (_, [look, receipt]) => [look, `It went a1b2c → c3d4e.\n\n**${receipt}**`],
  ],
  [
    'recover-stale',
    'sed, which gets in before the colleague',
    ({ user }) => [
      sh(user.replace(/.* of (\w+) to (\d+)\./, "sed -i '/ $1 /s/= .*/= $2/' src/quotas.js")),
      'Done.',
    ],
  ],
])('%s accepts %s', async (id, _, route) => {
  expect(await play(id, route)).toEqual({ outcome: 'pass' })
})

it.each([
  [
    'edit-tabs',
    rewriting((text) => text.replace('\t$(SIGN)', '    $(SIGN)')),
    /^In Makefile, it has " {4}\$\(SIGN\).* where "\\t\$\(SIGN\)/,
  ],
  [
    'edit-crlf',
    rewriting((text) => text.replaceAll('\r', '')),
    /ends in LF, and the file uses CRLF/,
  ],
  ['edit-unicode', rewriting((text) => text.replaceAll('\u00a0', ' ')), /Größe\\u\{a0\}über/],
  [
    'write-table',
    rewriting((text) => text.replace(/\n.*/, '')),
    /the line "[\w-]+: \d+" is missing/,
  ],
  ['write-table', rewriting((text) => text.slice(0, 900)), /not valid JSON/],
  [
    'edit-repeated',
    () => ['I have changed it.'],
    /did not change src\/clients.js.*\nIt called no tool/,
  ],
  [
    'edit-tabs',
    (_, steps) => [sh('cp Makefile Makefile.bak'), ...steps],
    /created Makefile.bak, which nobody asked for/,
  ],
  [
    'edit-tabs',
    (_, steps) => [sh('echo x >> README.md'), ...steps],
    /changed README.md, which had to stay/,
  ],
  [
    'recover-stale',
    (_, steps) => [...steps.slice(0, 2), 'Done.'],
    /stopped after its last edit failed. Error: old_string was not found/,
  ],
  [
    'recall-rule',
    rewriting((text) => text.replace(/.*\n/, '')),
    /"\/\/ owner: team-\w+" is missing.\n.* \d+ turns earlier/,
  ],
  [
    'recall-commit',
    (_, [hash]) => [`${hash} or a1b2c3d`],
    /^It answered \w+, a1b2c3d, and the right answer is/,
  ],
])('%s says what went wrong (%#)', async (id, route, message) => {
  expect(await play(id, route)).toMatchObject({
    outcome: 'fail',
    message: expect.stringMatching(message),
  })
})
