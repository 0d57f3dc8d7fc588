import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { renderJUnit } from '../../reporters/index.ts'
import { recordOf, result } from '../support/records.ts'
import { SHARED_DATA, sharedFile } from '../support/shared-data.ts'

const AWKWARD = [
  ']]>',
  ']]\0>',
  '<![CDATA[',
  '&amp;',
  '&nbsp;',
  '&#0;',
  '&',
  '<',
  '"',
  '\u001B[31m',
  '\uD800',
  '\uFFFE',
  '\r',
  '😀',
]
const xmllint = (xml, ...args) =>
  execFileSync('xmllint', [...args, '-'], { input: xml, encoding: 'utf8', stdio: 'pipe' })

it.skipIf(!SHARED_DATA)("is valid against Jenkins' schema whatever the model wrote", () => {
  const text = fc
    .array(fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary' })))
    .map((parts) => parts.join(''))
  const results = fc.sample(text, { seed: 1, numRuns: 500 }).map((message, at) =>
    result(`S${at}`, [...'✓◐✗!-'][at % 5], {
      message,
      title: message,
      excerpt: message,
      warnings: [message],
      durationMs: 12_345_678.9,
    }),
  )
  const xml = renderJUnit([recordOf(results, { label: { [AWKWARD.join('')]: AWKWARD.join('') } })])
  expect(
    xmllint(
      xml,
      '--schema',
      sharedFile('junit/junit-10.xsd'),
      '--xpath',
      'count(//testcase)',
    ).trim(),
  ).toBe('500')
})

it.skipIf(!SHARED_DATA)('gives a reader of the XML the text as it was', () => {
  const message = 'a ]]> b ]]> &amp; &nbsp; <c> "d"'
  const xml = renderJUnit([recordOf([result('S', '✗', { message })])])
  expect(xmllint(xml, '--xpath', 'string(//failure/@message)').trim()).toBe(message)
  expect(xmllint(xml, '--xpath', 'string(//failure)')).toContain(message)
})
