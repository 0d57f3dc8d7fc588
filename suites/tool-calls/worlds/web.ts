import { z } from 'zod'
import { defineTool, type Tool } from '../../../src/index.ts'
import { search } from './search.ts'

export interface WebPage {
  title: string
  snippet: string
}

export const webSearch = defineTool({
  name: 'web_search',
  description: 'Search the public web.',
  parameters: z.object({ query: z.string() }),
})

function findPages(pages: readonly WebPage[], query: string): WebPage[] {
  const byTitle = search(pages, query, ({ title }) => title)
  return byTitle.length > 0 ? byTitle : search(pages, query, ({ snippet }) => snippet)
}

export function webTool(pages: () => readonly WebPage[]): Tool {
  return webSearch.returns(({ query }) => ({
    results: findPages(pages(), query).map((page) => ({
      ...page,
      url: `https://news.example.org/${page.title.toLowerCase().replace(/\W+/g, '-')}`,
    })),
    took_ms: 212,
  }))
}
