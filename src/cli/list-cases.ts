import { renderTable } from '../../reporters/terminal/table.ts'
import { loadSuite } from '../../suites/index.ts'
import { categoryLabel } from '../categories.ts'
import { planCases } from '../run/plan.ts'
import { importOutsideVitest } from '../session/import-outside-vitest.ts'
import { plural } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'
import { loadTargets, type RunRequest } from './run-targets.ts'

/** Prints the cases that a run would hold, in order. It contacts no server and writes no file. */
export async function listCases(request: RunRequest): Promise<void> {
  for (const { name, root, settings } of await loadTargets(request)) {
    const plan = await planCases({ settings, root, importFile: importOutsideVitest }, loadSuite)
    for (const warning of plan.warnings ?? []) console.error(oneLine(`${name}: ${warning}`))
    if (settings.json) {
      const cases = plan.cases.map(({ id, suite, scenario, pressure, trial, title, category }) => ({
        id,
        suite,
        scenario,
        pressure,
        trial,
        title,
        category,
      }))
      console.log(JSON.stringify({ target: name, cases }))
      continue
    }
    const rows = plan.cases.map(({ id, category = '', title }) =>
      [id, categoryLabel(category), title].map(oneLine),
    )
    console.log(
      `${renderTable(rows, 3)}\n${oneLine(name)}: ${plural(rows.length, 'case')} would run.`,
    )
  }
}
