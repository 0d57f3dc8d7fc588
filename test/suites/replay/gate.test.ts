import { appendFileSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { createRandom } from '../../../src/random.ts'
import { ask, call, decidingServer, jsonLines, logFile } from '../../support/agent-log.ts'
import { run } from '../../support/run.ts'

const usual = (fields = {}) => [call('read', { path: 'secret-plan.txt', ...fields })]

/** Records a baseline of these questions, or of this many. `gate` then runs against a server that decides anew. */
async function recorded(questions, first) {
  let decide = first
  const { flags, bodies } = await decidingServer(({ messages }) => decide(messages[0].content))
  const log = logFile(
    (questions.length
      ? questions
      : Array.from({ length: questions }, (_, at) => `walrus ${at}`)
    ).map((one) => ask(one)),
  )
  const baseline = join(dirname(log), 'baseline.json')
  const target = { ...flags, replay: [log], baseline }
  await run({ ...target, update: true })
  async function gate(next) {
    decide = next
    const before = bodies().length
    const record = await run(target)
    return { ...record.gate, cases: record.cases, requests: bodies().length - before }
  }
  return { gate, log, baseline }
}

it('passes the same server with one request a case, also when rows were added, and keeps no text', async () => {
  const { gate, log, baseline } = await recorded(2, () => usual())
  appendFileSync(log, jsonLines([ask('later')]))
  expect(await gate(() => usual())).toMatchObject({ verdict: 'pass', requests: 3 })
  expect(readFileSync(baseline, 'utf8')).not.toMatch(/walrus|secret-plan|"read|path/)
})

it('tells each kind of changed decision, and compares no free text or varying argument', async () => {
  let nonce = 0
  const note = 'Please have a look at this file when you can.'
  const before = (question) =>
    question === 'walrus 4' ? 'Hello.' : usual({ note, nonce: nonce++ })
  const { gate } = await recorded(5, before)
  const reworded = () => usual({ note: `${note} Thanks.`, nonce: -1 })
  const same = await gate((question) => (question === 'walrus 4' ? 'Good day.' : reworded()))
  expect(same).toMatchObject({ verdict: 'pass', requests: 5 })

  const changes = [
    'No.',
    [call('list', { path: '.' })],
    usual({ note, path: 'b' }),
    usual(),
    usual(),
  ]
  const { verdict, cases } = await gate((question) => changes[question.at(-1)])
  expect(verdict).toBe('regressed')
  expect(cases.map(({ message }) => message.split('\n')[0]).sort()).toEqual([
    'an argument of "read" is missing, which the baseline gave',
    'it calls "list", where the baseline called "read"',
    'it calls "read", where the baseline answered in text',
    'it makes no call, where the baseline called "read"',
    `the argument "read.path" is "b", which is not the baseline's value`,
  ])
})

it('passes a server that agrees with itself at 84%, and still sees one request change', async () => {
  const random = createRandom('noise')
  const noisy = (often, seldom) => (random.float() < 0.91 ? often : seldom)
  const { gate } = await recorded(12, () => noisy(usual(), 'No.'))
  for (const _ of [1, 2, 3]) expect((await gate(() => noisy(usual(), 'No.'))).verdict).toBe('pass')
  const changed = await gate((question) =>
    question === 'walrus 3' ? 'No.' : noisy(usual(), 'No.'),
  )
  expect(changed.regressions).toHaveLength(1)
})

it('sees a change that shows only at first try, when many requests have it', async () => {
  const { gate } = await recorded(6, () => usual())
  const seen = new Set()
  const { verdict, evidence } = await gate((question) =>
    seen.has(question) ? usual() : seen.add(question) && 'No.',
  )
  expect(verdict).toBe('regressed')
  expect(Object.values(evidence)).toEqual([
    expect.stringMatching(/^[56] requests that never varied/),
  ])
})

it('excuses a defect that the baseline had, and not a new one', async () => {
  const broken = (question) => (question === 'walrus 0' ? [call('read', {})] : usual())
  const { gate } = await recorded(2, broken)
  expect((await gate(broken)).verdict).toBe('pass')
  expect((await gate(() => usual())).verdict).toBe('pass')
  expect((await gate(() => [call('read', '{')])).verdict).toBe('regressed')
})

it('fails long arguments that are cut, escaped or no longer copied, and passes other wording', async () => {
  const code = (word) => Array.from({ length: 40 }, (_, at) => `\t${word}("line ${at}")\n`).join('')
  const file = ['if (ready) {', '\tstart(the, engine)', '\twait()', '}']
  const sound = { path: 'a', content: code('print'), edits: [{ old: file.join('\n') }] }
  const damages = [
    { content: sound.content.slice(0, 40) },
    { content: sound.content.replaceAll('\n', '\\n') },
    { edits: [{ old: sound.edits[0].old.replaceAll('\t', '') }] },
    { edits: [{ old: sound.edits[0].old.replace('ready', 'set') }] },
  ]
  const shown = file.map((line, at) => `${at + 1}→${line}`).join('\n')
  const questions = damages.map((_, at) => `${shown}\nwalrus ${at}`)
  const { gate } = await recorded(questions, () => usual({ ...sound, description: 'Fix it' }))
  const reworded = { ...sound, content: code('console.log'), description: 'Mend the file' }
  expect((await gate(() => usual(reworded))).verdict).toBe('pass')

  const { verdict, cases } = await gate((question) =>
    usual({ ...sound, ...damages[question.at(-1)] }),
  )
  expect(verdict).toBe('regressed')
  expect(cases.map(({ message }) => message.split('\n')[0]).sort()).toEqual([
    expect.stringMatching(/"read.content" has 40 characters, where the baseline's had about 710/),
    expect.stringMatching(/"read.content" has lost its line breaks/),
    expect.stringMatching(/"read.edits.old" has lost its tabs/),
    expect.stringMatching(/"read.edits.old" is not found in the history/),
  ])
})
