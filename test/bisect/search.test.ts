import { execFileSync } from 'node:child_process'
import { expect, it } from 'vitest'
import { fillWithFlags, fillWithValue } from '../../src/bisect/fill-command.ts'
import { findSignal } from '../../src/bisect/find-signal.ts'
import { searchFlags } from '../../src/bisect/search-flags.ts'
import { searchValues } from '../../src/bisect/search-values.ts'
import { classify } from '../../src/bisect/signal.ts'
import { measureBy } from '../../src/bisect/symptoms.ts'
import { judgePair, roundOf } from './planted.ts'

const STATES = { '.': 'good', x: 'bad', '?': 'untested' }

async function search(row) {
  let boots = 2
  const test = async (at) => ++boots && STATES[row[at]]
  return { ...(await searchValues({ good: 0, bad: row.length - 1, spent: 2, test })), boots }
}

it('finds the first bad of 12 in at most 8 boots, wherever it is and whichever does not boot', async () => {
  for (let first = 1; first < 12; first++) {
    for (let dead = 1; dead < 11; dead++) {
      const row = [...'.'.repeat(first).padEnd(12, 'x')].with(dead, '?')
      const { boots, ...found } = await search(row)
      const firstBad = row.indexOf('x')
      expect(found).toEqual({ firstBad, lastGood: row.lastIndexOf('.'), goodAgain: [] })
      expect(boots + Number(firstBad === 11)).toBeLessThanOrEqual(8)
    }
  }
})

it('notices a fault that came, went and came back', async () => {
  expect(await search('.xx..x')).toMatchObject({ firstBad: 1, goodAgain: [3, 4] })
  expect(await search('.xx....xx')).toMatchObject({ firstBad: 1, lastGood: 0 })
})

it('finds any pair among five flags', async () => {
  for (let second = 1; second < 5; second++) {
    for (let first = 0; first < second; first++) {
      const test = async (set) => (set.includes(first) && set.includes(second) ? 'bad' : 'good')
      expect(await searchFlags(5, test)).toEqual({
        culprits: [first, second],
        others: [],
        goodAgain: [],
      })
    }
  }
})

it('prefers the smaller of two causes, and keeps a flag that a culprit cannot boot without', async () => {
  const two = async (set) =>
    set.includes(0) || (set.includes(2) && set.includes(3)) ? 'bad' : 'good'
  expect(await searchFlags(4, two)).toMatchObject({ culprits: [0], others: [[2, 3]] })
  const needs = async (set) => (set.includes(1) ? (set.includes(3) ? 'bad' : 'untested') : 'good')
  expect((await searchFlags(4, needs)).culprits).toEqual([1, 3])
})

it.each(['{}', "'{}'", '"{}"', String.raw`''\''{}'`])('keeps a value one word at %s', (place) => {
  const value = `a b'"$HOME;\`id\`\\$&`
  const printed = execFileSync('sh', ['-c', fillWithValue(`printf '[%s]' ${place}`, value)])
  expect(String(printed).replace("['", '[')).toBe(`[${value}]`)
})

it('puts flags in as typed, and leaves an empty JSON object alone', () => {
  const command = fillWithFlags(`serve --x '{"a": {}}' {}`, ['--b 1', `--c '{"d": "$&"}'`])
  expect(command).toBe(`serve --x '{"a": {}}' --b 1 --c '{"d": "$&"}'`)
})

it('tells good from bad under noise, and finds nothing in noise alone', async () => {
  for (let seed = 0; seed < 3; seed++) {
    expect(await judgePair({ seed, broken: 1, rate: 1, noise: 0.3 })).toBe('good,bad')
    expect(await judgePair({ seed, broken: 11, rate: 0.3, noise: 0 })).toBe('good,bad')
    expect(await judgePair({ seed, broken: 0, rate: 0, noise: 0.3 })).toBeUndefined()
  }
})

it.each([
  ['wears off', (id, before) => id === 'case-9' && before.at(-1) === 'case-8'],
  ['lasts', (_, before) => before.includes('case-8')],
])('replays the cases before a fault that one of them sets off, and that %s', async (_, fails) => {
  const cases = Array.from({ length: 15 }, (_, at) => `case-${at}`)
  const healthy = roundOf(() => false)
  const broken = (before = []) => roundOf((id) => [fails(id, before), before.push(id)][0])
  const good = measureBy([
    ...(await healthy(cases)),
    ...(await healthy(cases)),
    ...(await healthy(cases)),
  ])
  const { signal } = await findSignal({ good, round: broken(), cases, methodOf: () => 'repeated' })
  expect(await classify(signal, good, broken())).toMatchObject({ state: 'bad' })
  expect(await classify(signal, good, healthy)).toMatchObject({ state: 'good' })
})
