import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { COMPARISON_RENDERERS } from '../../reporters/compare/render-comparison.ts'
import { renderHtml } from '../../reporters/index.ts'
import { compareRuns } from '../../src/compare/compare-runs.ts'
import { printable } from '../../src/text/printable.ts'
import { MARKUP, recordSaying } from '../reporters/hostile-record.ts'
import { createProject } from '../support/project.ts'
import { sweepOf } from '../support/records.ts'

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync)

let browser
beforeAll(async () => {
  if (!executablePath) throw new Error('These tests need chromium on the PATH.')
  browser = await chromium.launch({ executablePath })
})
afterAll(() => browser?.close())

/** Opens a page from a file, offline. The test fails if it errs or asks for anything else. */
async function open(html, options = {}) {
  const url = pathToFileURL(
    join(createProject({ 'page.html': html }, { bare: true }).dir, 'page.html'),
  ).href
  const page = await browser.newPage({ offline: true, ...options })
  const troubles = []
  page.on('request', (request) => request.url() !== url && troubles.push(request.url()))
  page.on('pageerror', (error) => troubles.push(error.message))
  page.on('console', (message) => troubles.push(message.text()))
  onTestFinished(async () => {
    await page.close()
    expect(troubles).toEqual([])
  })
  await page.goto(url)
  return page
}

const saying = (content) => () => ({
  entries: [
    { role: 'user', content: 'What is the weather?' },
    { role: 'assistant', content, calls: [] },
  ],
})
const old = { record: sweepOf('✓✓✓✓', '✓✓✓✓', '✓✓✓✗'), transcriptOf: saying('It is sunny.') }
const record = { ...sweepOf('✓✓✗✗', '✓◐!-', '✓✓✓✗'), simulated: true }
const REPORT = renderHtml(record, {
  old,
  transcriptOf: ({ outcome }) => saying(outcome === 'partial' ? 'It is raining.' : 'No idea.')(),
})
const COMPARISON = COMPARISON_RENDERERS.html(
  compareRuns([{ record: { ...old.record, target: 'old' } }, { record, reference: old.record }]),
)
const shownCases = (page) => page.locator('.case:visible code').allTextContents()

it('shows the verdict first, then the heat map, the curve and the bars', async () => {
  const page = await open(REPORT)
  expect(await page.locator('body').innerText()).toMatch(/^gpu: failed\n/)
  expect(await page.locator('.heat td.fail').count()).toBe(3)
  const heights = await page
    .locator('svg circle')
    .evaluateAll((dots) => dots.map((dot) => dot.getBoundingClientRect().y))
  expect(heights).toHaveLength(4)
  expect(heights).toEqual(heights.toSorted((a, b) => a - b))
  const bar = page.locator('#categories .bar')
  const [whole, filled] = [await bar.boundingBox(), await bar.locator('i').boundingBox()]
  expect(filled.width / whole.width).toBeCloseTo(record.score / 100, 2)
})

it('can be filtered and read with the keyboard alone', async () => {
  const page = await open(REPORT)
  await page.keyboard.press('/')
  await page.keyboard.type('RAINING')
  expect(await shownCases(page)).toEqual(['tool-calls/S2@0.2#1'])
  await page.keyboard.press('Control+A')
  await page.keyboard.press('Backspace')
  await page.keyboard.press('Tab')
  await page.keyboard.type('fail')
  expect(await page.locator('output').textContent()).toBe('3 of 12 shown')

  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  const [before, after] = await page.locator('.case[open] .differs').all()
  expect([await before.innerText(), await after.innerText()]).toEqual([
    expect.stringContaining('It is sunny.'),
    expect.stringContaining('No idea.'),
  ])
  const [left, right] = [await before.boundingBox(), await after.boundingBox()]
  expect(right.y).toBe(left.y)
  expect(right.x).toBeGreaterThan(left.x + left.width)
})

it('goes from a cell of the heat map to its case, even one that a filter hides', async () => {
  const page = await open(REPORT)
  await page.getByLabel('Outcome').selectOption('pass')
  await page.locator('.heat').getByRole('link', { name: 'S2@0.3#1: timeout' }).press('Enter')
  await page.locator('.case[open] > summary:focus').waitFor()
  expect(await page.locator('.case[open]').innerText()).toContain('--cases tool-calls/S2@0.3#1')
})

it('is whole without scripts', async () => {
  const page = await open(REPORT, { javaScriptEnabled: false })
  await page.locator('.case > summary').first().click()
  expect(await page.locator('.case[open]').innerText()).toContain('No idea.')
  expect(await page.locator('#filters').isVisible()).toBe(false)
})

/** The least WCAG contrast of any text against what is behind it, and the page's own luminance. */
function measureColours() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  const luminance = (colour) => {
    canvas.fillStyle = colour
    canvas.fillRect(0, 0, 1, 1)
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    )
    return 0.2126 * r + 0.7152 * g + 0.0722 * b
  }
  const behind = (element) => {
    const { backgroundColor } = getComputedStyle(element)
    return backgroundColor === 'rgba(0, 0, 0, 0)'
      ? behind(element.parentElement)
      : luminance(backgroundColor)
  }
  const ratios = [...document.querySelectorAll('body *:not(script, option)')]
    .filter((element) => [...element.childNodes].some((node) => node.data?.trim()))
    .map((element) => [luminance(getComputedStyle(element).color) + 0.05, behind(element) + 0.05])
    .map((pair) => Math.max(...pair) / Math.min(...pair))
  return { contrast: Math.min(...ratios), page: behind(document.body) }
}

it.each(['light', 'dark'])(
  'follows a %s system, switches, and stays readable',
  async (colorScheme) => {
    for (const html of [REPORT, COMPARISON]) {
      const page = await open(html, { colorScheme })
      const colours = await page.evaluate(measureColours)
      expect(colours.page > 0.5).toBe(colorScheme === 'light')
      expect(colours.contrast).toBeGreaterThanOrEqual(4.5)
      await page.getByRole('button', { name: 'Switch theme' }).press('Enter')
      expect((await page.evaluate(measureColours)).page > 0.5).toBe(colorScheme === 'dark')
    }
  },
)

it('does not scroll sideways on a phone', async () => {
  for (const html of [REPORT, COMPARISON, renderHtml(recordSaying('x'.repeat(300)))]) {
    const page = await open(html, { viewport: { width: 375, height: 700 } })
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375)
  }
})

it('shows what a model said as the text that it is', async () => {
  const text = `\n${MARKUP.join('\n')}`
  const page = await open(renderHtml(recordSaying(text), { transcriptOf: saying(text) }))
  expect(await page.locator('.turn.assistant pre').first().textContent()).toBe(printable(text))
  expect(await page.locator('script, img').count()).toBe(1)
  expect(await page.title()).toMatch(/: failed$/)
})
