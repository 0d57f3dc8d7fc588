import { readFileSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { journalPath } from '../../src/run/journal.ts'
import { CLI, config, createProject, start } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

/** Each of these takes one request. */
const scenarios = ['TC-10', 'TC-11', 'TC-12']

/** A server whose `trouble` may take over a completion request, by its number from 1. */
async function setUp(trouble = (_number, _response) => false) {
  const project = createProject()
  const upstream = await simulator()
  const sent = () => server.requests.filter(isCompletion).length
  const server = await proxy(
    upstream,
    (request, response) => isCompletion(request) && trouble(sent(), response),
  )
  const outputDir = join(project.dir, '.tool-eval')
  const flags = { baseUrl: server.baseUrl, scenarios, noWarmup: true, outputDir, parallel: 1 }
  const args = [
    '--base-url',
    server.baseUrl,
    '--no-warmup',
    '--json',
    '--parallel',
    '1',
    '--scenarios',
    ...scenarios,
  ]
  return { project, upstream, server, sent, flags, args }
}

const failSecond = (number, response) => number === 2 && (json(response, {}, 500) ?? true)

it('finishes a run after kill -9 without sending a finished case again', {
  tags: 'slow',
}, async () => {
  const { project, sent, args } = await setUp((number) => number === 3)
  const { child, done } = project.startCli(args)
  await vi.waitUntil(() => sent() === 3, { timeout: 100_000 })
  child.kill('SIGKILL')
  await done

  const { code, record, stderr } = await project.cli([...args, '--resume'])
  expect(stderr).toContain('with 2 results kept')
  expect({ code, status: record.status, sent: sent() }).toEqual({
    code: 0,
    status: 'complete',
    sent: 4,
  })
  expect(project.runs()).toEqual([`.tool-eval/${record.id}`])
})

it('reruns only the errors, with a longer timeout if asked', async () => {
  const { sent, flags } = await setUp(failSecond)
  expect(outcomesOf(await run(flags))).toEqual(['pass', 'http-error', 'pass'])
  const record = await run({ ...flags, resume: true, timeout: 900 })
  expect(record.cases.map(({ scenario }) => scenario)).toEqual(scenarios)
  expect({ ...record, sent: sent() }).toMatchObject({ status: 'complete', score: 100, sent: 4 })
})

it('loses only the torn last line of a journal', async () => {
  const { sent, flags } = await setUp()
  const { folder, id } = await run(flags)
  const text = readFileSync(journalPath(folder), 'utf8')
  writeFileSync(journalPath(folder), text.slice(0, text.lastIndexOf('"outcome"')))
  expect(outcomesOf(await run({ ...flags, resume: id }))).toEqual(['pass', 'pass', 'pass'])
  await run({ ...flags, resume: folder })
  expect(sent()).toBe(4)
})

it('refuses other settings, other cases and another server, and leaves the run as it was', async () => {
  const { flags, upstream } = await setUp(failSecond)
  await expect(run({ ...flags, resume: true })).rejects.toThrow('no run of this target to resume')
  const { folder } = await run(flags)
  const before = readFileSync(journalPath(folder), 'utf8')
  const resume = (other) => run({ ...flags, resume: true, ...other })
  await expect(resume({ temperature: 1 })).rejects.toThrow('--temperature was 0 and is 1')
  await expect(resume({ scenarios: ['TC-10'] })).rejects.toThrow('--scenarios was')
  await expect(resume({ baseUrl: upstream.baseUrl })).rejects.toThrow('--base-url was')
  expect(readFileSync(journalPath(folder), 'utf8')).toBe(before)

  writeFileSync(journalPath(folder), before.replace(/"version":"[^"]+"/, '"version":"old"'))
  await expect(resume()).rejects.toThrow('another server: its version was old')
})

it('keeps a resume out of a run that is still going', async () => {
  const { flags } = await setUp(failSecond)
  const { folder } = await run(flags)
  writeFileSync(join(folder, 'lock'), `${process.ppid} ${hostname()}\n`)
  await expect(run({ ...flags, resume: true })).rejects.toThrow('another process is still running')
})

it('gives two runs that share an output folder one folder each', async () => {
  const { flags, project } = await setUp()
  const records = await Promise.all([run(flags), run(flags)])
  expect(records.map(({ cases }) => cases.length)).toEqual([3, 3])
  expect(project.runs()).toHaveLength(2)
})

it('refuses an output folder that cannot be written, before any request', async () => {
  const { flags, server, project } = await setUp()
  project.write('taken', '')
  await expect(run({ ...flags, outputDir: join(project.dir, 'taken') })).rejects.toThrow(
    '--output-dir',
  )
  expect(server.requests).toEqual([])
})

it('keeps a result whose transcript cannot be saved', async () => {
  const { flags, project } = await setUp((number) => {
    if (number === 1) project.write(`${project.runs()[0]}/transcripts`, '')
    return false
  })
  const record = await run(flags)
  expect(record.status).toBe('complete')
  expect(record.cases[0].warnings).toEqual([
    expect.stringContaining('transcript could not be saved'),
  ])
})

it.skipIf(process.platform === 'win32')(
  'stops on a full disk, reports what finished, and can be resumed',
  async () => {
    const { project, sent, args, flags } = await setUp()
    // A limit on the size of files, in blocks of 512 bytes, stands in for the disk.
    const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, CLI]
    const { code, record, stderr } = await start('sh', [...limited, ...args, '--trials', '5'], {
      cwd: project.dir,
    }).done
    expect(stderr).toContain("cannot write the run's journal")
    expect({ code, status: record.status }).toEqual({ code: 3, status: 'incomplete' })
    expect(record.cases).toHaveLength(sent())
    expect(record.missing.length).toBeGreaterThan(0)

    expect((await run({ ...flags, trials: 5, resume: true })).status).toBe('complete')
    expect(sent()).toBe(16)
  },
)

it('passes over a rerun of single cases, and takes the end of an id', async () => {
  const { flags } = await setUp(failSecond)
  const { id } = await run(flags)
  await run({ ...flags, scenarios: undefined, cases: ['TC-11'] })
  expect(await run({ ...flags, resume: true })).toMatchObject({ id, status: 'complete' })
  expect(await run({ ...flags, resume: id.slice(-6) })).toMatchObject({ id })
})

it('starts the targets that an interrupted command never reached', { tags: 'slow' }, async () => {
  const target = { simulator: true, scenarios: ['TC-10'], noWarmup: true }
  const targets = { reached: target, unreached: target }
  const project = createProject({ 'vitest.config.ts': config({ targets }) })
  const { record: first } = await project.cli(['--project', 'reached', '--json'])
  const { code, records, stderr } = await project.cli(['--resume', '--json'])
  expect(stderr).toContain('unreached: nothing to resume, so it starts afresh')
  expect({ code, records }).toMatchObject({
    code: 0,
    records: [{ id: first.id }, { target: 'unreached', score: 100 }],
  })
})
