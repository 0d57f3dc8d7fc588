import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { config, createProject, ROOT } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'

const page = readFileSync(join(ROOT, 'docs/suites.md'), 'utf8')
const [CAPITALS, TEMPLATE] = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code)

let serial = 0
/** Runs a suite with this body against the simulator. */
function runSuite(body, flags = {}) {
  const { dir } = createProject(
    {
      'own.mjs': `import { defineSuite } from ${JSON.stringify(join(ROOT, 'src/index.ts'))}
        const ask = (send) => send({ messages: [{ role: 'user', content: 'Hi' }] })
        const one = (run) => () => [{ scenario: 'q1', run }]
        export default defineSuite({ name: 'own${++serial}', createPlayer: () => () => ({ content: 'Hello' }), ${body} })`,
    },
    { bare: true },
  )
  return run({ simulator: true, include: join(dir, 'own.mjs'), ...flags })
}

it("gates the manual's suite, and isolates and reports its failures", {
  tags: 'slow',
}, async () => {
  const project = createProject({
    'capitals.ts': CAPITALS,
    'vitest.config.ts': config({
      targets: { gpu: { simulator: true, include: 'capitals.ts', baseline: 'b.json' } },
    }),
  })
  const good = await project.vitest(['--project', 'gpu', '-u'])
  expect(good.code, good.output).toBe(0)

  project.write(
    'capitals.ts',
    CAPITALS.replace('known[1] }', "known[1].replace('Tokyo', 'Kyoto') }"),
  )
  const bad = await project.cli(['--project', 'gpu', '--json', '--repeat-and-isolate'])
  expect(bad.code, bad.output).toBe(1)
  expect(outcomesOf(bad.record)).toEqual(['pass', 'wrong-behaviour', 'pass'])
  expect(bad.record.diagnoses).toMatchObject([{ case: 'capitals/Japan#1' }])
  for (const file of ['junit.xml', 'report.html', 'summary.md']) {
    expect(project.read(`.tool-eval/${bad.record.id}/${file}`)).toContain('It did not name Tokyo.')
  }
})

it("makes a flag and a config key of a suite's setting, and repeats it in a rerun", {
  tags: 'slow',
}, async () => {
  const project = createProject({
    'words.ts': `import { defineSuite } from 'vitest-tool-eval'
      import { z } from 'zod'
      export default defineSuite({
        name: 'gsm9k',
        traits: { graded: true },
        settings: {
          maxWords: { schema: z.coerce.number().default(3), value: 'N', description: 'Most words.' },
          tone: { schema: z.string().optional(), value: 'WORD', description: 'A tone.' },
        },
        plan: ({ settings }) => [{
          scenario: 'q2',
          run: () => ({ outcome: 'fail', message: settings.maxWords + ' ' + settings.tone }),
        }],
      })`,
    'vitest.config.ts': config({
      targets: { gpu: { simulator: true, include: 'words.ts', tone: 'dry' } },
    }),
  })
  const { record, output } = await project.cli([
    '--max-words',
    '5',
    '--cases',
    'gsm9k/q2#1',
    '--json',
  ])
  expect(record?.cases, output).toMatchObject([{ id: 'gsm9k/q2#1', message: '5 dry' }])
  expect(record.rerunFlags).toEqual(['--project', 'gpu', '--max-words', '5'])
  expect(record.traits).toEqual({ gsm9k: { graded: true } })
})

it('keeps a sequence in order, and runs a case alone', async () => {
  const { cases } = await runSuite(
    `plan() {
      const events = []
      const step = (scenario, more) => ({ scenario, ...more, async run({ send }) {
        events.push('+' + scenario)
        await ask(send)
        events.push('-' + scenario)
        return { outcome: 'pass', message: events.join(' ') }
      } })
      const chat = { sequence: 'chat' }
      return [step('a', chat), step('b', chat), step('c'), step('solo', { alone: true })]
    }`,
    { parallel: 4 },
  )
  const events = cases.at(-1).message
  expect(events).toMatch(/\+c .*-a .*\+b .*\+solo -solo$/)
  expect(events.split(' ')).toHaveLength(8)
})

it("keeps data in the baseline, as the manual's second suite does", async () => {
  const { dir } = createProject(
    {
      'template.ts': TEMPLATE.replace(
        "'vitest-tool-eval'",
        JSON.stringify(join(ROOT, 'src/index.ts')),
      ),
    },
    { bare: true },
  )
  const baseline = join(dir, 'baseline.json')
  const flags = { simulator: true, include: join(dir, 'template.ts'), baseline }
  const recorded = await run({ ...flags, update: true, trials: 1 })
  expect((await run(flags)).gate.verdict).toBe('pass')

  const stored = JSON.parse(readFileSync(baseline, 'utf8'))
  const [kept] = stored.cases['template/greeting'].kept
  expect(kept.value).toBe(recorded.cases[0].promptTokens)
  kept.value += 5
  writeFileSync(baseline, JSON.stringify(stored))
  expect((await run(flags)).gate).toMatchObject({
    verdict: 'regressed',
    evidence: { 'template/greeting#1': expect.stringContaining(`took ${kept.value} tokens`) },
  })
})

it.each([
  ['nothing', '() => {}', 'harness-error'],
  ['a score over 1', "() => ({ outcome: 'pass', score: 80 })", 'harness-error'],
  ['an exception', "() => { throw new Error('no') }", 'harness-error'],
  ['a failed assertion', "async () => (await import('node:assert')).ok(false)", 'wrong-behaviour'],
  [
    "a custom matcher's error",
    "() => { throw new (class JestExtendError extends Error {})('no') }",
    'wrong-behaviour',
  ],
])('judges a case that gives %s', async (_, body, outcome) => {
  expect(outcomesOf(await runSuite(`plan: one(${body})`))).toEqual([outcome])
})

it('fails a case on a `!!!!` reply that it does not look for', async () => {
  const body = `plan: one(({ send }) => ask(send).then(() => ({ outcome: 'pass' })))`
  expect(outcomesOf(await runSuite(body, { fault: ['degenerate'] }))).toEqual(['degenerate-output'])
})

it('leaves that reply to a suite that judges its own', async () => {
  const body = `traits: { judgesReplies: true }, plan: one(({ send }) => ask(send).then(() => ({ outcome: 'pass' })))`
  expect(outcomesOf(await runSuite(body, { fault: ['degenerate'] }))).toEqual(['pass'])
})

it('does not let a case score an outage that it caught', async () => {
  const body = `plan: one(({ send }) => send({ messages: [{ role: 'user', content: 'word '.repeat(9000) }] })
    .then(() => ({ outcome: 'pass' }), () => ({ outcome: 'fail' })))`
  expect(outcomesOf(await runSuite(body, { contextSize: 2048 }))).toEqual(['context-overflow'])
})

it('fills the prompt of a suite that takes pressure', async () => {
  const { cases } = await runSuite(
    `traits: { takesPressure: true }, plan: one(({ send }) => ask(send).then(() => ({ outcome: 'pass' })))`,
    { contextSize: 16_384, contextPressureSweep: '0.25-0.5', sweepSteps: 2 },
  )
  expect(cases.map(({ pressure }) => pressure)).toEqual([0.25, 0.5])
  for (const { promptTokens, metrics } of cases) {
    expect(promptTokens / metrics.targetPromptTokens).toBeCloseTo(1, 1)
  }
})

it.each([
  ["name: 'My Suite', plan: () => []", /lower-case letters/],
  ["name: 'ruler', plan: () => []", /two suites are named ruler/],
  ['', /needs plan\(\)/],
  ["plan: () => [{ scenario: 'a b', run() {} }]", /one word/],
  ['plan: () => [...one(() => {})(), ...one(() => {})()]', /two cases are named q1/],
  ['plan: () => [], settings: { seed: {} }', /there is a setting seed already/],
])('refuses the suite %s', async (body, message) => {
  await expect(runSuite(body)).rejects.toThrow(message)
})
