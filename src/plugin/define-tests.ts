import { afterAll, beforeAll, describe, inject, test } from 'vitest'
import { loadSuite } from '../../suites/index.ts'
import type { Case } from '../run/case.ts'
import { planCases } from '../run/plan.ts'
import type { CaseResult } from '../run/result.ts'
import { newRunFolder } from '../run/run-folder.ts'
import { schedule } from '../run/schedule.ts'
import type { PlanContext } from '../run/suite.ts'
import { tagsOf } from './tags.ts'
import './channel.ts'
import { presentResult } from './present-result.ts'
import { type Session, startSession } from './session.ts'

/** Registers one test for each of the target's cases. Nothing is contacted until they run. */
export async function defineTargetTests(importFile: PlanContext['importFile']): Promise<void> {
  const target = inject('toolEvalTarget')
  const { settings, root } = target
  const context: PlanContext = { settings, root, importFile }
  const plan = await planCases(context, loadSuite)

  // Stated options beat --sequence.shuffle, --retry and the like, which would change the results.
  describe(target.name, { concurrent: false, shuffle: false }, () => {
    const stop = new AbortController()
    const positions = new Map<number, number>()
    let session: Session | undefined
    let resultAt: (position: number) => Promise<CaseResult>

    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads fixtures from this pattern.
    beforeAll(async ({}, suite) => {
      // By now Vitest has applied -t and the tag filter, and marked the tests that it leaves out.
      const cases: Case[] = []
      for (const [index, testCase] of plan.cases.entries()) {
        if (suite.tasks[index]?.mode === 'run') positions.set(index, cases.push(testCase) - 1)
      }
      const folder = inject('toolEvalRunFolder') ?? newRunFolder(target)
      session = await startSession({
        target,
        context,
        plan: { ...plan, cases },
        folder,
        signal: stop.signal,
      })
      resultAt = schedule({
        items: cases,
        limitOf: ({ concurrency }) => concurrency ?? settings.parallel,
        run: session.run.execute,
      })
    })

    afterAll(async () => {
      try {
        if (session?.run.results.length === positions.size) await session.finish()
      } finally {
        stop.abort()
        await session?.close()
      }
    })

    for (const [index, { id, title, category }] of plan.cases.entries()) {
      test(`${id} ${title}`, {
        retry: 0,
        repeats: 0,
        tags: tagsOf(category),
      }, async (testContext) => {
        testContext.signal.addEventListener('abort', () => stop.abort())
        await presentResult(await resultAt(positions.get(index) ?? -1), target, testContext)
      })
    }
  })
}
