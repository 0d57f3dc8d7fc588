import { spawnSync } from 'node:child_process'
import {
  cpSync,
  existsSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { reopenRun } from '../../src/cli/reopen-run.ts'
import { openRunAt } from '../../src/cli/results/open-run-at.ts'
import { readJournal } from '../../src/run/journal.ts'
import { isOwnRun } from '../../src/run/seal.ts'
import { readTranscript } from '../../src/run/stored-run.ts'
import { concludeRecord, writeRunFiles } from '../../src/session/conclude.ts'
import { baselineRunOf } from '../../src/session/write-pages.ts'
import { CLI, cleanEnvironment, createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { proxy, simulator } from '../support/servers.ts'

async function storedRun(flags = { simulator: true }) {
  const { folder } = await run({ scenarios: ['TC-01'], noWarmup: true, ...flags })
  const record = concludeRecord(readJournal(folder), false)
  writeRunFiles({ folder, record })
  return { folder, record }
}

const marking = (name) => `import { writeFileSync } from 'node:fs'; writeFileSync('${name}', '')`

it("sends no key to the address of someone else's run, and runs none of its commands or code", {
  tags: 'slow',
}, async () => {
  const leaky = await simulator({ faults: ['leak'] })
  const [theirs, mine] = [await proxy(leaky), await proxy(leaky)]
  const { folder, record } = await storedRun({ baseUrl: theirs.baseUrl })
  const project = createProject({
    '.env': 'TOOL_EVAL_API_KEY=sk-my-own-key',
    'their/include.js': marking('ran'),
    'their/config.js': marking('ran'),
  })
  cpSync(folder, join(project.dir, 'their'), { recursive: true })
  record.settings.include = ['their/include.js']
  record.settings.metricsUrl = `${theirs.origin}/metrics`
  record.rerunFlags.push('--include', 'their/include.js', '--config', 'their/config.js')
  record.rerunFlags.push(
    '--restart-command',
    'touch ran',
    '--metrics-url',
    record.settings.metricsUrl,
  )
  project.write('their/record.json', JSON.stringify(record))
  theirs.requests.length = 0

  const [refused, regraded] = await Promise.all([
    project.cli(['isolate', './their']),
    project.cli(['report', './their', '--regrade']),
  ])
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('--base-url')])
  expect(regraded.stdout).toMatch(/Give\sthem\swith\s--include/)
  const isolated = await project.cli(['isolate', './their', '--base-url', mine.baseUrl, '--json'])
  expect(isolated.record.diagnoses).toHaveLength(1)
  expect(isolated.stderr).toMatch(/--include.* will not be used/)
  expect(mine.requests.at(-1).headers.authorization).toBe('Bearer sk-my-own-key')
  expect(theirs.requests).toEqual([])
  expect(existsSync(join(project.dir, 'ran'))).toBe(false)
})

it('isolates my own last run in one command, with my key', { tags: 'slow' }, async () => {
  const { baseUrl, requests } = await proxy(await simulator({ faults: ['leak'] }))
  const project = createProject({ '.env': 'TOOL_EVAL_API_KEY=sk-my-own-key' }, { bare: true })
  await project.cli(['--base-url', baseUrl, '--scenarios', 'TC-01'])
  requests.length = 0
  expect((await project.cli(['isolate', '--json'])).record.diagnoses).toHaveLength(1)
  expect(requests.at(-1).headers.authorization).toBe('Bearer sk-my-own-key')
})

it('takes a run for its own only in its place and as it was made', async () => {
  const { folder, record } = await storedRun()
  expect(isOwnRun(folder, record)).toBe(true)
  expect(isOwnRun(folder, { ...record, rerunFlags: ['--include', 'other.js'] })).toBe(false)
  cpSync(folder, `${folder}-copy`, { recursive: true })
  rmSync(folder, { recursive: true })
  cpSync(`${folder}-copy`, folder, { recursive: true, preserveTimestamps: true })
  expect(isOwnRun(folder, record)).toBe(false)
})

it('reopens a run whose test has changed only when another release made it', async () => {
  const { folder, record } = await storedRun()
  const warn = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  const given = { flags: { simulator: true } }
  record.cases[0].revision = 'older'
  await expect(reopenRun({ folder, record }, given)).rejects.toThrow('has changed since')
  const { plan } = await reopenRun({ folder, record: { ...record, traits: undefined } }, given)
  expect(plan.cases).toHaveLength(1)
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/TC-01.*Today's tests are used/))
})

it("takes nothing but a run beside it for the baseline's run", async () => {
  const { folder, record } = await storedRun()
  symlinkSync(folder, `${folder}-link`)
  const beside = (baselineRun, at = folder) =>
    baselineRunOf({ folder: at, record: { id: 'other', gate: { baselineRun } } })?.record.id
  expect(beside(record.id)).toBe(record.id)
  expect(beside(`${record.id}-link`)).toBeUndefined()
  expect(beside('..', join(folder, 'transcripts', 'run'))).toBeUndefined()
})

it("reads no transcript from outside the run's folder, by path or by link", async () => {
  const { folder, record } = await storedRun()
  const [result] = record.cases
  writeFileSync(join(folder, '../private.json'), '{"entries":[]}')
  symlinkSync(join(folder, '../private.json'), join(folder, 'transcripts/link.json'))
  expect(readTranscript(folder, result).case).toBe(result.id)
  for (const transcript of [
    '../private.json',
    'transcripts/../../private.json',
    'transcripts/link.json',
  ]) {
    expect(readTranscript(folder, { ...result, transcript })).toBeUndefined()
  }
})

it('rebuilds a damaged record from its journal, but never a newer one', async () => {
  const { folder, record } = await storedRun({ simulator: true, minScore: 50 })
  const file = join(folder, 'record.json')
  const whole = readFileSync(file, 'utf8')
  const warn = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  for (const damaged of ['', whole.slice(0, 300), '{"formatVersion":1}']) {
    writeFileSync(file, damaged)
    expect(openRunAt(folder).record).toEqual(record)
    expect([file, `${file}.damaged`].map((path) => readFileSync(path, 'utf8'))).toEqual([
      whole,
      damaged,
    ])
  }
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('rebuilt from the journal'))
  writeFileSync(file, '{"formatVersion":2}')
  expect(() => openRunAt(folder)).toThrow('newer')
})

it.skipIf(!existsSync('/dev/full'))(
  'exits 3 with one line when --json cannot be written',
  { tags: 'slow' },
  () => {
    const { status, stderr } = spawnSync(
      process.execPath,
      [CLI, '--simulator', '--scenarios', 'TC-10', '--json'],
      {
        cwd: createProject({}, { bare: true }).dir,
        env: cleanEnvironment(),
        stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
        encoding: 'utf8',
      },
    )
    expect([status, stderr]).toEqual([
      3,
      expect.stringMatching(/Cannot write the output \(ENOSPC.*\n$/),
    ])
  },
)
