import { existsSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { loadCatalogue } from '../../suites/tool-calls/catalogue.ts'
import { gradeReplies } from '../suites/tool-calls/grade-replies.ts'
import { SHARED_DATA, sharedFile } from '../support/shared-data.ts'

const FILE = sharedFile('../conversations.jsonl')
const OUTCOMES = { pass: ['pass'], fail: ['fail'], 'less than full': ['partial', 'fail'] }

it.skipIf(!SHARED_DATA || !existsSync(FILE))(
  'gives each model-labelled conversation what it deserves',
  async () => {
    const scenarios = await loadCatalogue()
    const rows = readFileSync(FILE, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    const misjudged = []
    for (const { scenario, kind, deserves, replies } of rows) {
      const { outcome, message } = await gradeReplies(
        scenarios.find(({ id }) => id === scenario),
        replies,
      )
      if (!OUTCOMES[deserves].includes(outcome))
        misjudged.push({ scenario, kind, outcome, message })
    }
    expect(rows.length).toBeGreaterThan(0)
    expect(misjudged).toEqual([])
  },
)
