import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, it } from 'vitest'
import { ROOT } from '../support/project.ts'

const pages = globSync(['README.md', 'docs/*.md'], { cwd: ROOT, absolute: true })
const read = (path) => readFileSync(path, 'utf8')

const anchorsOf = (path) =>
  [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

it('links only to pages and headings that exist', () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, file, anchor]) => {
        const path = file ? join(dirname(page), file) : page
        return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor))
          ? []
          : `${page} ${link}`
      },
    ),
  )
  expect(broken).toEqual([])
})

it('lists every page in the README', () => {
  const readme = read(join(ROOT, 'README.md'))
  expect(
    globSync('docs/*.md', { cwd: ROOT }).filter((page) => !readme.includes(`](${page})`)),
  ).toEqual([])
})
