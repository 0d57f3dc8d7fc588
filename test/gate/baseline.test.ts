import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { renderJUnit, renderReport } from '../../reporters/index.ts'
import { readBaseline } from '../../src/gate/baseline-file.ts'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { simulator } from '../support/servers.ts'

/** Runs TC-01, which calls a tool, and TC-10, which must not, against one baseline file. */
function gated(shared = {}) {
  const project = createProject({}, { bare: true })
  const baseline = join(project.dir, 'base line.json')
  const common = { baseline, scenarios: ['TC-10', 'TC-01'], noWarmup: true, ...shared }
  const gate = (flags = {}, options) =>
    run({ ...(flags.baseUrl ? {} : { simulator: true }), ...common, ...flags }, options)
  const update = (flags, options) => gate({ update: true, trials: 3, ...flags }, options)
  return { baseline, gate, update, text: () => project.read('base line.json') }
}

it('records a steady case three times, on one sorted line, with no key or address', async () => {
  const { update, text } = gated()
  const { baseUrl } = await simulator()
  const record = await update({ baseUrl, trials: undefined, apiKey: 'sk-planted-secret' })
  expect(exitCodeOf(record)).toBe(0)
  expect(text().match(/^ {4}"tool-calls.*"scores": \[.*?\]/gm)).toEqual([
    '    "tool-calls/TC-01": { "scores": [1, 1, 1]',
    '    "tool-calls/TC-10": { "scores": [1, 1, 1]',
  ])
  expect(text()).not.toMatch(/planted|127\.0/)
  expect((await update({ baseUrl, trials: 1 })).reruns).toBeUndefined()
  expect(text()).toContain('"tool-calls/TC-01": { "scores": [1],')
})

it('refuses to record from a run with errors', async () => {
  const { update, baseline } = gated()
  const record = await update({ fault: ['reject'] })
  expect(exitCodeOf(record)).toBe(3)
  expect(renderReport(record)).toContain('was not written')
  expect(existsSync(baseline)).toBe(false)
})

it('updates only the cases of a filtered run, and drops old ones in a whole run', async () => {
  const { update, baseline } = gated()
  // An empty file, as mktemp leaves one, is no baseline to protect.
  writeFileSync(baseline, '')
  await update({ fault: ['leak'], scenarios: ['TC-01'], trials: 2 })
  await update({ scenarios: ['TC-10'] }, { filtered: true })
  await update({ scenarios: ['TC-01'], fault: ['leak'] }, { filtered: true })
  expect(readBaseline(baseline).cases).toMatchObject({
    'tool-calls/TC-01': { scores: [0, 0, 0], defects: ['leaked-tool-call'] },
    'tool-calls/TC-10': { scores: [1, 1, 1] },
  })
  await expect(update({ scenarios: ['TC-01'], seed: 7 }, { filtered: true })).rejects.toThrow(
    '--seed was 42 and is 7',
  )
  await update({ scenarios: ['TC-01'] })
  expect(Object.keys(readBaseline(baseline).cases)).toEqual(['tool-calls/TC-01'])
})

it('shows a known failure as skipped in JUnit, and a regression as a failure', async () => {
  const { gate, update } = gated()
  await update({ fault: ['leak'] })
  const known = renderJUnit([await gate({ fault: ['leak'] })])
  expect(known).toContain('<skipped message="known failure: leaked-tool-call')
  expect(known).not.toContain('<failure')
  const worse = renderJUnit([await gate({ fault: ['empty'] })])
  expect(worse.match(/<failure [^>]*type="[\w-]+"/g)).toHaveLength(3)
})

it('refuses a missing, foreign or newer baseline before any request, and overwrites none', async () => {
  const { gate, update, baseline, text } = gated()
  const { baseUrl, usage } = await simulator()
  await expect(gate({ baseUrl })).rejects.toThrow(/there is no baseline .* --update/)
  await expect(update({ baseUrl, baseline: undefined })).rejects.toThrow('Give --baseline')
  for (const [content, message] of [
    ['{"name":"my-package"}', 'is not a baseline'],
    ['{"formatVersion":2}', 'newer vitest-tool-eval'],
    ['{\n<<<<<<< HEAD\n', 'merge conflict'],
  ]) {
    writeFileSync(baseline, content)
    await expect(update({ baseUrl })).rejects.toThrow(message)
    expect(text()).toBe(content)
  }
  expect(usage.requests).toBe(0)
})

it('reads a baseline with a byte order mark, CRLF or in UTF-16 as the clean one', async () => {
  const { update, baseline, text } = gated({ scenarios: ['TC-10'] })
  await update()
  const clean = readBaseline(baseline)
  const windows = `\uFEFF${text().replaceAll('\n', '\r\n')}`
  const utf16 = Buffer.from(windows, 'utf16le')
  for (const bytes of [windows, utf16, Buffer.from(utf16).swap16()]) {
    writeFileSync(baseline, bytes)
    expect(readBaseline(baseline)).toEqual(clean)
  }
})

it('pins the window that sized its levels, and calls one too small a regression', async () => {
  const { gate, update } = gated({
    scenarios: ['TC-10'],
    contextPressureSweep: '0.25-1',
    sweepSteps: 2,
  })
  const serving = async (contextSize) => ({ baseUrl: (await simulator({ contextSize })).baseUrl })
  const recorded = await update(await serving(16_384))

  const larger = await gate(await serving(32_768))
  expect(larger.gate).toMatchObject({
    verdict: 'pass',
    changes: [{ what: 'window', before: '16384', after: '32768' }],
  })
  expect(larger.cases[1].promptTokens).toBe(recorded.cases.at(-1).promptTokens)

  const smaller = await gate(await serving(10_000))
  expect(smaller.gate.evidence).toEqual({
    'tool-calls/TC-10@1#1': "the server's window of 10,000 tokens is now too small for it",
  })
  expect(exitCodeOf(smaller)).toBe(1)
})

it('calls a much smaller window a regression though every case fits, and blames no template', async () => {
  const { gate, update } = gated()
  const serving = async (contextSize) => ({ baseUrl: (await simulator({ contextSize })).baseUrl })
  await update(await serving(262_144))
  expect((await gate(await serving(260_000))).gate.verdict).toBe('pass')
  const halved = await serving(131_072)
  expect((await gate(halved)).gate).toMatchObject({
    verdict: 'regressed',
    reasons: [expect.stringContaining('window shrank from 262,144 to 131,072 tokens')],
    changes: [{ what: 'window' }],
  })
  expect((await update(halved)).update.worse).toEqual([expect.stringContaining('window shrank')])
})

it('prints a changed token count for the same request as a changed chat template', async () => {
  const { gate, update } = gated()
  await update({ baseUrl: (await simulator()).baseUrl, label: ['image=v1'] })
  const { baseUrl } = await simulator({ charactersPerToken: 3 })
  const record = await gate({ baseUrl, label: ['image=v2'] })
  expect(record.gate.verdict).toBe('pass')
  expect(renderReport(record)).toMatch(
    /label image: v1 → v2\n +chat template: [\d,]+ prompt tokens → [\d,]+ for the same request/,
  )
})

it('reruns a case once all of its trials are in, also when they run in parallel', async () => {
  const { gate, update } = gated({ parallel: 3 })
  await update()
  const record = await gate({ fault: ['leak'], trials: 2 })
  expect(record.gate.regressions.toSorted()).toEqual(['tool-calls/TC-01#1', 'tool-calls/TC-01#2'])
  expect(record.reruns.map(({ trial }) => trial)).toEqual([3, 4, 5])
})

it('records a graded suite in one trial, and stops a server that forgets its long prompts', async () => {
  const { gate, update } = gated({
    suites: ['ruler'],
    scenarios: undefined,
    lengths: '1k 4k',
    samples: 2,
  })
  const { cases } = await update({ trials: 1 })
  expect(cases.every(({ trial }) => trial === 1)).toBe(true)
  const record = await gate({ fault: ['forgets-above=2000'] })
  expect(record.gate.reasons).toEqual([expect.stringMatching(/^ruler: The score fell by/)])
  expect(record.reruns).toBeUndefined()
})

it('refuses a minimum score that looks like a ratio', async () => {
  await expect(run({ simulator: true, minScore: '0.8' })).rejects.toThrow('from 1 to 100')
})
