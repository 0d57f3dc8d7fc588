import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { trendPage } from '../../reporters/history/trend-page.ts'
import { htmlPage } from '../../reporters/html/html-page.ts'
import { renderHtml, renderMarkdown } from '../../reporters/index.ts'
import { accept } from '../../src/cli/results/accept.ts'
import { writeRecord } from '../../src/run/run-folder.ts'
import * as pace from '../../suites/agents/conditions/pace.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'

function setUp(selection) {
  const project = createProject({}, { bare: true })
  const baseline = join(project.dir, 'baseline.json')
  const flags = {
    simulator: true,
    contextSize: 16_384,
    baseline,
    outputDir: project.dir,
    ...selection,
  }
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  const cwd = process.cwd()
  process.chdir(project.dir)
  onTestFinished(() => {
    process.chdir(cwd)
    vi.restoreAllMocks()
  })
  return {
    project,
    read: () => JSON.parse(readFileSync(baseline, 'utf8')),
    async play(more = {}, options) {
      const record = await run({ ...flags, ...more }, options)
      writeRecord(record.folder, record)
      return record
    },
    async accept({ folder }, options = { baseline }) {
      await accept(folder, options)
      return log.mock.lastCall[0]
    },
  }
}

it('plays ten weeks, with good images, a bad one, an accepted loss and a slow creep', {
  tags: 'slow',
}, async () => {
  const box = setUp({
    suites: 'tool-calls,agents,drift',
    scenarios: 'TC-01 TC-10 speed short',
    driftDepths: '1k',
  })
  // The clock has no say: of the speeds, only the share of accepted drafts is measured.
  vi.spyOn(pace, 'paceOf').mockResolvedValue(undefined)
  // Each image accepts fewer drafts, and its probabilities move a little further.
  const image = (week, ...faults) => ({
    label: { image: `v${week}` },
    fault: [`speculation=${0.98 - 0.015 * week}`, `kl=${0.0005 * week}`, ...faults],
  })
  const weeks = [await box.play({ ...image(0), update: true })]
  const accepted = []
  for (let week = 1; week <= 10; week++) {
    const faults = week === 3 ? ['leak'] : week >= 6 ? ['stop-with-calls'] : []
    weeks.push(await box.play(image(week, ...faults)))
    if (week !== 3) accepted[week] = await box.accept(weeks[week])
  }
  expect(
    weeks
      .slice(1)
      .map(({ gate }) => gate.verdict)
      .join(' '),
    weeks.map(({ gate }) => gate?.reasons[0]).join('\n'),
  ).toBe('pass pass regressed pass pass regressed pass pass pass pass')
  expect(accepted[5]).toMatch(/image: v4 → v5.*did not change/s)
  expect(accepted[6]).toMatch(/What gets worse.*TC-01.*finish-reason/s)
  expect(box.read().cases['tool-calls/TC-10'].scores.length).toBeGreaterThanOrEqual(10)

  const creep =
    /Since the first baseline.*acceptance of drafts fell from \d\d% to \d\d%.*KL of 0.00[3-7]/
  expect(renderMarkdown(weeks[10]).split('###')[0]).toMatch(creep)
  const page = trendPage(weeks.toReversed())
  expect(page.lead[0].items.join()).toMatch(creep)
  const { items } = page.sections.find(({ title }) => title.startsWith('What changed')).blocks[0]
  expect(items).toContainEqual(expect.stringMatching(/\(v3\): tool-calls fell from 100.0 to 50.0/))
  expect(items).toContainEqual(expect.stringMatching(/\(v4\): tool-calls rose/))
  expect(items.filter((item) => item.includes('drafts fell')).length).toBeGreaterThan(1)
  const html = htmlPage(page)
  expect(html.match(/<svg/g).length).toBeGreaterThanOrEqual(4)
  if (process.env.TEST_TREND_PAGE) writeFileSync(process.env.TEST_TREND_PAGE, html)
})

it('accepts moved probabilities, and still measures from the first ones', async () => {
  const box = setUp({ suites: 'drift', scenarios: 'short' })
  await box.play({ update: true })
  expect(await box.accept(await box.play({ fault: 'kl=0.2' }))).toContain('probabilities moved')
  const { gate } = await box.play({ fault: 'kl=0.2' })
  expect(gate.verdict).toBe('pass')
  expect(gate.sinceFirst.kl).toBeGreaterThan(0.1)
})

it('keeps the untried cases of a gate that settled early, until it is resumed', async () => {
  const box = setUp({ scenarios: 'TC-01 TC-02 TC-04', parallel: 1 })
  await box.play({ update: true })
  const before = box.read().cases['tool-calls/TC-04']
  const settled = await box.play({ fault: 'leak' })
  expect(await box.accept(settled)).toMatch(/untried.*TC-04.*--resume/s)
  expect(box.read().cases['tool-calls/TC-04']).toEqual(before)

  await box.accept(await box.play({ fault: 'leak', resume: true }))
  expect((await box.play({ fault: 'leak' })).gate.verdict).toBe('pass')
  // Once the bug is gone, it must not come back.
  expect(await box.accept(await box.play())).toContain('must keep passing')
  expect((await box.play({ fault: 'leak' })).gate.verdict).toBe('regressed')
})

it('counts a run once, takes a worse recording, and refuses a run with errors', async () => {
  const box = setUp({ scenarios: 'TC-01' })
  await box.play({ update: true })
  const good = await box.play()
  await box.accept(good)
  const once = box.read()
  expect(await box.accept(good)).toContain('already')
  await expect(box.accept(await box.play({ fault: 'drop', noWarmup: true }))).rejects.toThrow(
    'cannot become',
  )
  expect(box.read()).toEqual(once)

  expect(await box.accept(await box.play({ fault: 'leak', update: true }))).toContain('100 → 0')
  expect(Math.max(...box.read().cases['tool-calls/TC-01'].scores)).toBe(0)
})

it('lets no run from elsewhere say which file is written', async () => {
  const box = setUp({ scenarios: 'TC-01' })
  const record = await box.play({ update: true })
  const folder = join(box.project.dir, 'artifact')
  cpSync(record.folder, folder, { recursive: true })
  rmSync(record.settings.baseline)
  await expect(box.accept({ folder }, {})).rejects.toThrow('--baseline FILE')
  expect(existsSync(record.settings.baseline)).toBe(false)
  await box.accept(record, {})
  expect(box.read().run).toBe(record.id)
})

it("keeps the baseline's reply for a built-in case, through a narrowed update, and for no other", async () => {
  const box = setUp({})
  const tools = '[{ name: ping, parameters: { type: object } }]'
  box.project.write(
    'own.yaml',
    `tools: ${tools}\nscenarios:\n  - id: own\n    user: Ping\n    expect: { calls: [ping] }`,
  )
  const include = [join(box.project.dir, 'own.yaml')]
  await box.play({ scenarios: 'TC-01 own', include, update: true, trials: 2 })
  await box.play({ scenarios: 'TC-10', update: true, trials: 2 }, { filtered: true })
  expect(Object.keys(box.read().cases)).toHaveLength(3)
  expect(Object.keys(box.read().said)).toEqual(['tool-calls/TC-01', 'tool-calls/TC-10'])
  const failed = await box.play({ scenarios: 'TC-01', fault: 'clueless' }, { filtered: true })
  expect(renderHtml(failed)).toMatch(/<h3>Old.*get_weather.*Osaka.*<h3>New/s)
})
