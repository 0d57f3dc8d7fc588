import widthOf from 'fast-string-width'
import { expect, it } from 'vitest'
import { renderDashboard } from '../../reporters/monitor/dashboard.ts'
import { createStyle } from '../../reporters/terminal/style.ts'
import { config, createProject } from '../support/project.ts'
import { isCompletion, json, proxy, serve, simulator } from '../support/servers.ts'

it('prints a line for each reading of each server, and carries on across a restart', async () => {
  const counts = [500, 600, undefined, 10]
  const restarting = await serve((_, response) => {
    const count = counts.shift()
    if (count === undefined) response.destroy()
    else response.end(`llamacpp:tokens_predicted_total ${count}\nllamacpp:requests_deferred 2`)
  })
  const urls = [restarting.origin, (await simulator()).baseUrl]
  const args = ['monitor', '--base-url', ...urls, '--count', '4', '--interval', '0.05']
  const { code, stdout } = await createProject().cli(args)

  const lines = stdout.trim().split('\n')
  expect([code, lines.length]).toEqual([0, 8])
  expect(lines.filter((line) => line.includes(`${new URL(urls[0]).host}:`))).toEqual([
    expect.stringMatching(/output tok\/s \? .*waiting 2 · KV use \?/),
    expect.stringMatching(/output tok\/s \d/),
    expect.stringContaining('no metrics'),
    expect.stringContaining('restarted · output tok/s ?'),
  ])
})

it('ends with 1 when a canary finds a server degenerate, and launches nothing', {
  tags: 'slow',
}, async () => {
  const { baseUrl } = await proxy(await simulator(), (request, response) => {
    const choices = [{ message: { content: '!'.repeat(100) }, finish_reason: 'stop' }]
    if (isCompletion(request)) json(response, { choices })
    return response.headersSent
  })
  const project = createProject({
    'vitest.config.ts': config({ targets: { gpu: { baseUrl, launch: 'exit 1' } } }),
  })
  const { code, output } = await project.cli(['monitor', '--canary'])
  expect(output).toContain('gpu: canary: degenerate-output')
  expect(code).toBe(1)
})

const activity = {
  ...{ outputRate: 12_345, promptRate: null, running: 3, waiting: 0, kvUse: 0.5 },
  ...{ cacheHitRate: 0.9, acceptanceRate: 0.4, acceptanceLength: 2.5, restarted: false },
  acceptanceByPosition: Array.from({ length: 15 }, (_, at) => 0.8 ** at),
}
const panels = ['a', '模型'.repeat(30), 'c\x1b[2J'].map((name) => ({
  ...{ name, url: 'localhost:8000', restarts: 1, problem: name === 'a' ? 'x '.repeat(300) : '' },
  history: Array(100).fill(activity),
}))

it.each([
  [20, 5],
  [80, 24],
  [200, 50],
])('keeps the dashboard within %i columns and %i rows', (width, height) => {
  const lines = renderDashboard(panels, createStyle({ width }), height)
  expect(lines.length).toBeLessThanOrEqual(height)
  expect(Math.max(...lines.map((line) => widthOf(line)))).toBeLessThanOrEqual(width)
  expect(lines.join('')).not.toContain('\x1b')
})

it('sets servers side by side, and folds the positions into one line when rows run short', () => {
  const frame = (height) =>
    renderDashboard(panels.slice(1), createStyle({ width: 80 }), height).join('\n')
  expect(frame(40)).toMatch(/position 14 .* position 14 /)
  expect(frame(24)).toMatch(/by position .* by position /)
})
