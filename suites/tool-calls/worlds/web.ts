import { z } from 'zod'
import { defineTool, type Tool } from '../../../src/index.ts'
import { search } from './search.ts'

export interface Page {
  title: string
  snippet: string
}

export const webSearch = defineTool({
  name: 'web_search',
  description: 'Search the public web.',
  parameters: z.object({ query: z.string() }),
})

export function webTools(pages: () => readonly Page[]): Tool[] {
  return [
    webSearch.returns(({ query }) => ({
      results: search(pages(), query, ({ title }) => title).map((page) => ({
        ...page,
        url: `https://news.example.org/${page.title.toLowerCase().replace(/\W+/g, '-')}`,
      })),
      took_ms: 212,
    })),
  ]
}
