import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { categoryLabel } from '../../../src/categories.ts'
import { groupBy } from '../../../src/group-by.ts'
import { instantiate } from '../../../src/scenario/instantiate.ts'
import { loadCatalogue } from '../../../suites/tool-calls/catalogue.ts'
import { ROOT } from '../../support/project.ts'

const PAGE = join(ROOT, 'docs/catalogue.md')

function rowOf(scenario) {
  const { tools, user } = instantiate(scenario, 42).conversation
  const opening = user[0].replace(/\n.*| Reply with nothing but JSON.*/s, ' …')
  return `| ${scenario.id} | ${scenario.title} | ${tools.length} | ${opening} |`
}

it('lists the scenarios as they are today', async () => {
  const categories = [...groupBy(await loadCatalogue(), ({ category }) => category)]
  const sections = categories
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([category, scenarios]) => [
      `\n### ${categoryLabel(category)}\n`,
      '| Id | A good model | Tools | First message at seed 42 |',
      '|---|---|---|---|',
      ...scenarios.map(rowOf),
    ])
  const [written] = /^.*<!-- Generated[^\n]*/s.exec(readFileSync(PAGE, 'utf8'))
  await expect([written, ...sections, ''].join('\n')).toMatchFileSnapshot(PAGE)
})
