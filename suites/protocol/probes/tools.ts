import { z } from 'zod'
import { defineTool } from '../../../src/scenario/tool.ts'

export const getWeather = defineTool({
  name: 'get_weather',
  description: 'Gives the weather in one city.',
  parameters: z.object({ city: z.string() }),
})

export const getPopulation = defineTool({
  name: 'get_population',
  description: 'Gives the population of one city.',
  parameters: z.object({ city: z.string() }),
})

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Writes a file.',
  parameters: z.object({ path: z.string(), content: z.string() }),
})

const LABELS = ['amber', 'birch', 'cedar', 'delta', 'ember', 'flint', 'grove', 'heron']

/** Long enough to cross many chunks, with the marks that parsers take for their own. */
export const LONG_FILE = {
  path: 'src/labels.js',
  content: LABELS.map(
    (label, index) =>
      `export function ${label}(items) {\n  if (items.length < ${index + 2}) return {}\n` +
      `  return { html: "<b>${label}</b>", last: items[${index + 1}] }\n}\n`,
  ).join('\n'),
}
