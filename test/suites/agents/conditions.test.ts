import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { renderReport } from '../../../reporters/terminal/report.ts'
import { createRandom } from '../../../src/random.ts'
import { readEvidence } from '../../../src/run/evidence-files.ts'
import { readJournal } from '../../../src/run/journal.ts'
import { rungsOf } from '../../../suites/agents/conditions/rungs.ts'
import { coverPairs } from '../../../suites/agents/conditions/sessions.ts'
import { createProject } from '../../support/project.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { simulator } from '../../support/servers.ts'

const contextSize = 20_000

/** Records one case on a server with the faults `before`, and gives a way to gate another. */
async function recorded(scenario, before = []) {
  const baseline = join(createProject().dir, 'baseline.json')
  const on = async (faults, flags) => {
    const { baseUrl } = await simulator({ contextSize, faults })
    return run({ suites: ['agents'], scenarios: scenario.split(' '), baseline, baseUrl, ...flags })
  }
  expect((await on(before, { update: true })).update.refusal).toBe(null)
  return Object.assign((faults, flags) => on([...before, ...faults], flags), { baseline })
}

describe('a regression is named by its trigger', () => {
  it.each([
    ['depth', 'gibberish-past=16384', /^Answers go wrong in prompts past 16,384 tokens/],
    [
      'long-arguments',
      'breaks-character-past',
      /^A character breaks about 1,0\d0 tokens into a call/,
    ],
    ['sampling', 'ignores-temperature', /^The temperature has no effect/],
    ['images', 'drops-images', /^The model gets only the text of a request with an image/],
    [
      'cache',
      'misses-by-length',
      /cache fell from 100% to \d+%, with no hit at some prompt lengths/,
    ],
    ['depth', 'no-drafts-after=8192', /no longer accepted after one prompt past 8,192 tokens/],
    ['leaving', 'nan-after-cancel', /degenerated after a client that leaves during output/],
  ])('%s: %s', async (scenario, fault, finding) => {
    const gate = await recorded(scenario, ['speculation'])
    const record = await gate([fault])
    expect(record.gate.verdict).toBe('regressed')
    expect(record.cases[0].finding).toMatch(finding)
  })
})

it('finds the slots of abandoned streams still taken, with no baseline', {
  tags: 'slow',
}, async () => {
  const flags = { suites: ['agents'], scenarios: ['leaving'], simulator: true }
  const [result] = (await run({ ...flags, fault: ['keeps-abandoned'] })).cases
  expect(result.finding).toBe('Slots stay taken after a client that leaves during output')
})

it('shrinks a fault of several requests to two, and leaves their timing for repro', async () => {
  const flags = { suites: ['agents'], scenarios: ['burst'], simulator: true, contextSize }
  const { cases, folder } = await run({ ...flags, fault: ['floods-beside-grammar'] })
  expect(cases[0].finding).toBe(
    'The output degenerated beside 1 other request with a JSON schema for its answer',
  )
  const { requests } = readEvidence(folder, cases[0].requests)
  expect(requests.map(({ beside }) => beside)).toEqual([false, true])
  expect(requests.flatMap(({ signs = [] }) => signs)).toEqual([
    { is: 'defect', kind: 'degenerate-output' },
  ])
})

it('passes a weak model in a small window, and lists what that left uncovered', {
  tags: 'slow',
}, async () => {
  const baseline = join(createProject().dir, 'baseline.json')
  const scenarios = ['long-reply', 'images', 'depth', 'pairs', 'return']
  const faults = ['miscopies', 'breaks-above=0.3', 'drops-images']
  const { baseUrl } = await simulator({ contextSize: 4096, faults })
  const flags = { suites: ['agents'], scenarios, baseline, baseUrl }
  expect(new Set(outcomesOf(await run({ ...flags, update: true })))).toEqual(new Set(['pass']))
  const { gate } = await run(flags)
  expect(gate.verdict).toBe('pass')
  expect(gate.reasons.join('\n')).toMatch(/Not covered: replies past [\d,]+ tokens.*images, which/)
})

it('holds harsh traffic back from a server that serves others, and says so first', {
  tags: 'slow',
}, async () => {
  const gate = await recorded('sampling burst')
  const held = await gate(['serves-others'])
  expect([held.gate.verdict, held.cases[1].totals.requests]).toEqual(['pass', 0])
  expect(renderReport(held)).toMatch(/Not tested: agents\/burst: harsh traffic was held back/)
  const entries = readJournal(held.folder).filter(({ type }) => /note|case/.test(type))
  expect(entries[0].text).toMatch(/can take a faulty server down.*serving others/)
  expect(outcomesOf(await gate(['serves-others'], { harsh: 'always' }))).toEqual(['pass', 'pass'])
  expect(JSON.parse(readFileSync(gate.baseline)).settings).not.toHaveProperty('harsh')
})

it.each([4096, 32_768, 262_144])('climbs either side of each power of two in %i', (window) => {
  const lengths = rungsOf(window).map(({ tokens }) => tokens)
  for (let power = 2048; power < window; power *= 2) {
    expect(lengths.some((tokens) => tokens < power && tokens > 0.9 * power)).toBe(true)
    expect(lengths.some((tokens) => tokens > power && tokens < 1.1 * power)).toBe(true)
  }
  expect(lengths.at(-1)).toBeGreaterThan(0.8 * window)
})

it('meets every pair of conditions in few requests', () => {
  const dimensions = [[...'abcde'], [...'fgh'], [...'ijkl']]
  const rows = coverPairs(dimensions, createRandom(1))
  const met = (a, b) => new Set(rows.map((row) => row[a] + row[b])).size
  expect([met(0, 1), met(0, 2), met(1, 2)]).toEqual([15, 20, 12])
  expect(rows.length).toBeLessThan(26)
})
