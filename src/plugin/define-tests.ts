import { afterAll, beforeAll, describe, inject, test } from 'vitest'
import { loadSuite, registerBuiltIns } from '../../suites/index.ts'
import { PlainError } from '../errors.ts'
import { planCases } from '../plan/plan-cases.ts'
import type { Case } from '../run/case.ts'
import { readJournal } from '../run/journal.ts'
import { withoutQuotes } from '../run/published.ts'
import { newRunFolder } from '../run/run-folder.ts'
import { sliceCases } from '../run/slice-cases.ts'
import type { PlanContext } from '../run/suite.ts'
import { printable } from '../text/printable.ts'
import { tagsOf } from './tags.ts'
import './channel.ts'
import { concludeRecord } from '../session/conclude.ts'
import { type Session, startSession } from '../session/session.ts'
import { presentResult, showConversation } from './present-result.ts'
import { GATE_FAILURE } from './unrecorded-failures.ts'

/** Registers one test for each of the target's cases. Nothing is contacted until they run. */
export async function defineTargetTests(importFile: PlanContext['importFile']): Promise<void> {
  registerBuiltIns()
  const target = inject('toolEvalTarget')
  const { settings, root } = target
  const plan = await planCases({ settings, root, importFile }, loadSuite)
  const shard = inject('toolEvalShard')
  const slices = shard ? sliceCases(plan.cases, shard.count) : [plan.cases]
  const saved = inject('toolEvalSaved')
  const slice = slices[(shard?.index ?? 1) - 1] ?? []
  const own = slice.filter(({ file = '' }) => saved?.includes(file) ?? true)
  if (own.length === 0) return

  // Stated options beat --sequence.shuffle, --retry and the like, which would change the results.
  describe(target.name, { concurrent: false, shuffle: false }, () => {
    const stop = new AbortController()
    const positions = new Map<number, number>()
    let session: Session | undefined

    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads fixtures from this pattern.
    beforeAll(async ({}, suite) => {
      // By now Vitest has applied -t and the tag filter, and marked the tests that it leaves out.
      const cases: Case[] = []
      for (const [index, testCase] of own.entries()) {
        if (suite.tasks[index]?.mode === 'run') positions.set(index, cases.push(testCase) - 1)
      }
      session = await startSession({
        target,
        plan: { ...plan, cases },
        folder: inject('toolEvalRunFolder') ?? newRunFolder(target),
        signal: stop.signal,
        gated: {
          filtered: inject('toolEvalNarrowed') || cases.length < slice.length,
          shard: shard && { ...shard, slices: slices.map((slice) => slice.map(({ id }) => id)) },
        },
      })
    })

    afterAll(async () => {
      if (!session) return
      const isWhole = session.run.results.length === positions.size
      try {
        if (isWhole) await session.finish()
      } finally {
        stop.abort()
        await session.close()
      }
      if (isWhole && (settings.baseline || settings.minScore)) throwUnlessPassed(session.run.folder)
    })

    for (const [index, { id, title, category }] of own.entries()) {
      test(`${id} ${title}`, {
        retry: 0,
        repeats: 0,
        tags: tagsOf(category),
      }, async (testContext) => {
        testContext.signal.addEventListener('abort', () => stop.abort())
        const { resultAt, standingOf, run } = session as Session
        const result = await resultAt(positions.get(index) ?? -1)
        if (inject('toolEvalUi')) await showConversation(run.folder, result, testContext)
        await presentResult(result, standingOf(result), run.target, testContext)
      })
    }
  })
}

/** A gate can fail with no test failing, and Vitest's own reports must not then be all green. */
function throwUnlessPassed(folder: string): void {
  const record = concludeRecord(readJournal(folder), false)
  const gate = record?.gate
  if (!gate || gate.verdict === 'pass') return
  const reasons = gate.reasons.map((reason) => withoutQuotes(reason, record.cases))
  throw new PlainError(GATE_FAILURE, printable(`${gate.verdict}: ${reasons.join(' ')}`))
}
