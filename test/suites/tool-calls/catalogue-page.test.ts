import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { categoryLabel } from '../../../src/categories.ts'
import { groupBy } from '../../../src/group-by.ts'
import { loadCatalogue } from '../../../suites/tool-calls/catalogue.ts'
import { ROOT } from '../../support/project.ts'

const PAGE = join(ROOT, 'docs/catalogue.md')

it('lists the scenarios as they are today', async () => {
  const categories = [...groupBy(await loadCatalogue(), ({ category }) => category)]
  const sections = categories
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([category, scenarios]) => [
      `\n### ${categoryLabel(category)}\n`,
      ...scenarios.map(({ id, title }) => `- ${id} ${title}`),
    ])
  const [written] = /^.*<!-- Generated[^\n]*/s.exec(readFileSync(PAGE, 'utf8'))
  await expect([written, ...sections, ''].join('\n')).toMatchFileSnapshot(PAGE)
})
