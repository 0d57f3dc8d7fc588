import { createHash } from 'node:crypto'
import { type Page, simulatedNotice } from '../page/blocks.ts'
import { type Anchors, htmlBlock } from './html-blocks.ts'
import { html, Markup } from './markup.ts'
import { SCRIPT } from './script.ts'
import { STYLES } from './styles.ts'

/** One file that needs nothing else. `cases` is a last section, which the others may link into. */
export function htmlPage(page: Page, cases?: { body: Markup; anchors: Anchors }): string {
  const anchors = cases?.anchors ?? new Map()
  const sections = [
    ...page.sections.map(({ title, blocks }) => ({
      title,
      body: html`${blocks.map((block) => htmlBlock(block, anchors))}`,
    })),
    ...(cases ? [{ title: 'Cases', body: cases.body }] : []),
  ].map((section) => ({ ...section, id: section.title.toLowerCase().replace(/\W+/g, '-') }))
  const notice = simulatedNotice(page)
  // A second guard: even text that escaped could run no script and load nothing.
  const hash = createHash('sha256').update(SCRIPT).digest('base64')
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`

  return html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${page.title}${notice && ' (simulated)'}</title>
    <style>${new Markup(STYLES)}</style></head><body>
    <header class="verdict ${page.tone}">
    <h1>${page.title}</h1><p class="note">${page.subtitle}</p>
    ${notice && html`<p class="simulated">${notice}</p>`}
    ${page.lead.map((block) => htmlBlock(block, anchors))}</header>
    <nav aria-label="Sections">${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}
    <button id="theme" type="button" hidden>Switch theme</button></nav>
    <main>${sections.map(
      ({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>${body}</section>`,
    )}</main>
    <script>${new Markup(SCRIPT)}</script></body></html>
    `.text
}
