import { COMPARISON_RENDERERS } from '../../../reporters/compare/render-comparison.ts'
import { optionsFor } from '../../../reporters/terminal/style.ts'
import { compareRuns } from '../../compare/compare-runs.ts'
import { chooseEntrants } from './choose-entrants.ts'
import { chooseFormat, deliver, type OutputOptions } from './deliver.ts'
import { type LibraryOptions, openLibrary } from './run-library.ts'

interface CompareOptions extends LibraryOptions, OutputOptions {
  reference?: string
}

export async function compare(names: string[], options: CompareOptions): Promise<void> {
  const format = chooseFormat(options, ['terminal', 'markdown', 'csv', 'html'])
  const { entrants, notes } = chooseEntrants(await openLibrary(options), names, options.reference)
  const comparison = compareRuns(entrants, notes)
  // The table still belongs on the screen when the page goes to a file.
  const onScreen = COMPARISON_RENDERERS[options.output ? 'terminal' : format]
  deliver(onScreen(comparison, optionsFor(process.stdout)))
  if (options.output) deliver(COMPARISON_RENDERERS[format](comparison), options.output)
}
