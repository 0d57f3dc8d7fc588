import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { renderMarkdown } from '../../reporters/index.ts'
import { markdownText } from '../../reporters/markdown/markdown-text.ts'
import { oneLine } from '../../src/text/printable.ts'
import { pythonBin } from '../live/provision.ts'
import { MARKUP, recordSaying } from '../reporters/hostile-record.ts'

/** Renders with cmark-gfm, GitHub's own parser, and lets raw HTML through so that any would show. */
function render(documents) {
  const script = `import cmarkgfm, json, sys
options = cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE
print(json.dumps([cmarkgfm.github_flavored_markdown_to_html(text, options) for text in json.load(sys.stdin)]))`
  const python = join(pythonBin('cmark', 'cmarkgfm'), 'python')
  return JSON.parse(
    execFileSync(python, ['-c', script], { input: JSON.stringify(documents), maxBuffer: 1e8 }),
  )
}

const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&' }

it('gives back any text unchanged from a paragraph, a list item and a table cell', () => {
  const pieces = [
    ...'\\`*_[]()<>&|~#!$@:-+=.1a é',
    '  ',
    '```',
    'www.',
    'http://',
    '&amp;',
    '---',
    '1. ',
  ]
  const soup = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 })
  const texts = [...MARKUP, ...fc.sample(soup, { seed: 1, numRuns: 5000 })].filter(oneLine)
  const pages = render(
    texts.map(markdownText).map((safe) => `${safe}\n\n- ${safe}\n\n| ${safe} |\n| - |`),
  )
  const wrong = texts.filter((text, at) => {
    const shape =
      /^<p>([^<]*)<\/p>\n<ul>\n<li>([^<]*)<\/li>\n<\/ul>\n<table>\n<thead>\n<tr>\n<th>([^<]*)<\/th>\n<\/tr>/
    const found = shape.exec(pages[at].replace(/<\/?code>/g, ''))?.slice(1) ?? ['']
    return found.some(
      (html) => html.replace(/&\w+;/g, (entity) => ENTITIES[entity]) !== oneLine(text),
    )
  })
  expect(wrong).toEqual([])
})

it('lets no outside text add an element, a link or a mention to a summary', () => {
  const [plain, ...pages] = render(
    ['plain', ...MARKUP].map((text) => renderMarkdown(recordSaying(text))),
  )
  const tagsOf = (page) => page.match(/<(?!\/|code|br)\w+/g).sort()
  for (const page of pages) {
    expect(tagsOf(page)).toEqual(tagsOf(plain))
    expect(page.replace(/<code.*?<\/code>/gs, '')).not.toMatch(/@someone|#12|:smile:/)
  }
})
