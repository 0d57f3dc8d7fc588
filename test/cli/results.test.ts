import { appendFileSync, cpSync, existsSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { chooseEntrants } from '../../src/cli/results/choose-entrants.ts'
import { chooseFormat, deliver } from '../../src/cli/results/deliver.ts'
import { openNamedRun } from '../../src/cli/results/run-library.ts'
import { writeRecord } from '../../src/run/run-folder.ts'
import { writePages } from '../../src/session/write-pages.ts'
import { config, createProject } from '../support/project.ts'
import { recordOf, result } from '../support/records.ts'
import { run } from '../support/run.ts'

/** Stores a run for each `[target, settings, mark]`, oldest first. Run n's id ends in n. */
function libraryOf(runs, targets = {}) {
  const { dir } = createProject({}, { bare: true })
  const folders = runs.map(([target, settings, mark = '✓'], at) => {
    const id = `20260101-00000${at}-${target}-00000${at}`
    const startedAt = `2026-01-01T00:00:0${at}.000Z`
    writeRecord(join(dir, id), {
      ...recordOf([result('S1', mark)], settings),
      id,
      target,
      startedAt,
    })
    return join(dir, id)
  })
  const configured = Object.entries(targets).map(([name, settings]) => ({ name, settings }))
  return { folders: folders.reverse(), place: dir, targets: configured }
}

function chosen(library, names = [], reference = undefined) {
  const name = ({ target, id }) => target + id.at(-1)
  return chooseEntrants(library, names, reference)
    .entrants.map(
      ({ record, reference }) => name(record) + (reference ? `<${name(reference)}` : ''),
    )
    .join(' ')
}

describe('which runs compare takes', () => {
  it("is the newest of each target, in the config's order, against its own reference", () => {
    const targets = { a: {}, b: {}, c: { reference: 'b' }, unrun: {} }
    const library = libraryOf([['c'], ['b'], ['a'], ['b'], ['stray']], targets)
    expect(chosen(library)).toBe('a2 b3<a2 c0<b3')
    expect(chooseEntrants(library, []).notes).toEqual(['No run yet: unrun.'])
    expect(chosen(library, [], 'c')).toBe('a2<c0 b3<c0 c0')
  })

  it('is the two newest when there is one target', () => {
    expect(chosen(libraryOf([['a'], ['a'], ['a']]))).toBe('a1 a2<a1')
    expect(chosen(libraryOf([['a'], ['b'], ['a']]), ['a'])).toBe('a0 a2<a0')
  })

  it('passes over a rerun of single cases and a run that scored nothing, and says so', () => {
    const library = libraryOf([['a'], ['b'], ['a', { cases: ['S1'] }], ['b', {}, '!']])
    expect(chosen(library)).toBe('a0 b1<a0')
    expect(chooseEntrants(library, []).notes).toHaveLength(2)
  })

  it("brings in a target's reference, and does not turn the comparison round", () => {
    const library = libraryOf([['a'], ['b'], ['c', { reference: 'b' }], ['c', { reference: 'b' }]])
    expect(chosen(library, ['c'])).toBe('c3<b1 b1')
    expect(chosen(library, ['c', 'b'])).toBe('c3<b1 b1')
    expect(chosen(library, ['a', 'c'])).toBe('a0 c3<b1 b1')
    expect(chosen(library, ['000002', '000003'])).toBe('c2 c3<c2')
  })

  it('does not swap in another reference for one that has no run', () => {
    const library = libraryOf([['a'], ['c']], { a: {}, b: {}, c: { reference: 'b' } })
    expect(chosen(library)).toBe('a0 c1')
    expect(chooseEntrants(library, []).notes.at(-1)).toMatch(/its reference b has no run/)
  })

  it.each([
    [[], [], {}, /There are no runs in/],
    [[['a']], [], {}, /nothing to compare/],
    [[['bf16'], ['b']], ['bf61', 'b'], {}, /no run bf61 .* Did you mean bf16\?/],
    [[['a']], ['a', 'latest'], {}, /are the same run/],
    [[['bf16'], ['b']], [], { bf16: {}, b: { reference: 'bf61' } }, /not a target.*mean bf16\?/],
  ])('refuses %j with the names %j', (runs, names, targets, message) => {
    expect(() => chosen(libraryOf(runs, targets), names)).toThrow(message)
  })

  it('goes past a damaged record with a warning', () => {
    const warn = vi.spyOn(console, 'error').mockImplementation(() => {})
    onTestFinished(() => warn.mockRestore())
    const library = libraryOf([['a'], ['b'], ['b']])
    appendFileSync(join(library.folders[0], 'record.json'), '{')
    expect(chosen(library)).toBe('a0 b1<a0')
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('record.json'))
  })
})

it("takes the format from the flag or the file's name", () => {
  const choose = (options) => chooseFormat(options, ['terminal', 'markdown', 'html'])
  const asked = [{}, { output: 'A.MD' }, { output: 'a.md', format: 'html' }]
  expect(asked.map(choose)).toEqual(['terminal', 'markdown', 'html'])
  expect(() => choose({ format: 'htlm' })).toThrow('Did you mean html?')
  expect(() => choose({ output: 'a.pdf' })).toThrow('Give --format')
})

it('writes through a link that is given as the output', () => {
  const said = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => said.mockRestore())
  const project = createProject({ 'real.md': 'old' }, { bare: true })
  symlinkSync('real.md', join(project.dir, 'link.md'))
  deliver('new', join(project.dir, 'link.md'))
  expect(project.read('real.md')).toBe('new')
})

it('reads a run that was killed from its journal', async () => {
  const { folder } = await run({ simulator: true, scenarios: ['TC-01', 'TC-02'] })
  const project = createProject({}, { bare: true })
  cpSync(folder, project.dir, { recursive: true })
  const journal = project.read('journal.jsonl')
  project.write('journal.jsonl', journal.slice(0, journal.lastIndexOf('"scenario":"TC-02"')))
  const { record } = openNamedRun({ folders: [] }, project.dir)
  // The record of an attempt before a resume does not hide what the journal has gained since.
  writeRecord(project.dir, { ...record, cases: [] })
  expect(openNamedRun({ folders: [] }, project.dir).record.cases).toHaveLength(1)
  expect(record).toMatchObject({
    status: 'interrupted',
    score: 100,
    missing: ['tool-calls/TC-02#1'],
  })
})

it("sets the baseline's run beside a gated one for as long as its folder is there", async () => {
  const project = createProject({}, { bare: true })
  const flags = { simulator: true, scenarios: ['TC-01'], outputDir: project.dir }
  const old = await run(flags)
  writeRecord(old.folder, old)
  const record = await run({ ...flags, fault: ['leak'] })
  record.gate = {
    ...{ verdict: 'regressed', regressions: [], knownFailures: [], reasons: [], changes: [] },
    ...{ smallestDetectableDrop: null, baselineRun: old.id },
  }
  const page = () => {
    writePages({ folder: record.folder, record })
    return project.read(`${record.id}/report.html`)
  }
  expect(page()).toMatch(/<h3>Old.*call · first difference.*<h3>New.*assistant · first difference/s)
  rmSync(old.folder, { recursive: true })
  expect(page()).not.toContain('<h3>Old')
})

it("runs a config's targets, then compares, lists and reports them", { tags: 'slow' }, async () => {
  const defaults = { simulator: true, short: true, outputDir: 'my runs' }
  const targets = { good: {}, leaky: { fault: ['leak'] } }
  const project = createProject({
    'vitest.config.ts': config({ defaults, targets }),
    'step.md': 'An earlier step.\n',
  })
  const ran = await project.cli(['--json'], { GITHUB_STEP_SUMMARY: join(project.dir, 'step.md') })
  expect(ran.stderr).toMatch(/Targets\n +good \(simulated\) +leaky \(simulated\)\n/)
  expect(project.read('step.md')).toMatch(/^An earlier step\..*good: passed.*leaky: failed/s)
  const { id } = ran.records.find(({ target }) => target === 'leaky')
  expect(existsSync(join(project.dir, 'my runs', id, 'report.html'))).toBe(true)

  const [compared, listed, reported] = await Promise.all([
    project.cli(['compare', '--output', 'out/both.html']),
    project.cli(['history', 'leaky', '--json']),
    project.cli(['report', 'leaky', '--format', 'markdown']),
  ])
  expect(compared).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('leaky against good: worse'),
  })
  expect(project.read('out/both.html')).toContain('leaky against good: worse')
  expect(JSON.parse(listed.stdout)).toMatchObject({ id, simulated: true })
  expect(reported).toMatchObject({ code: 0, stdout: project.read(`my runs/${id}/summary.md`) })
})
