import { messageOf } from '../errors.ts'
import type { Case } from '../run/case.ts'
import { formatCaseId } from '../run/case-id.ts'
import type { Run } from '../run/open-run.ts'
import { toCase } from '../run/plan.ts'
import type { CaseResult } from '../run/result.ts'
import { runCase } from '../run/run-case.ts'
import type { Server } from '../server/connect.ts'
import { reserveOf } from '../server/window.ts'
import { Halt, type Laboratory, type Observation } from './laboratory.ts'
import { onRoute, otherRoutesOf } from './other-routes.ts'
import { restartByCommand } from './restart-command.ts'
import type { Trail } from './trail.ts'

/** The part of a run that its diagnosis needs. A stored run can give it too. */
export type FinishedCases = Pick<
  Run,
  'target' | 'server' | 'signal' | 'attach' | 'cases' | 'results' | 'journal' | 'saveEvidence'
>

export interface Equipment {
  /** Restarts a server that we launched. The user's own command comes first. */
  restart?(): Promise<void>
  /** Plans a case at a level that the run did not have. */
  planCase?(id: string, level: number | null): Promise<Case | undefined>
  runInFreshProcess?(
    ...job: [...Parameters<Required<Laboratory>['runInFreshProcess']>, signal: AbortSignal]
  ): Promise<Observation>
}

/** Each neighbour in an experiment costs a case run of the budget. */
const MAX_WIDTH = 4

const PING = toCase(
  'isolate',
  {
    scenario: 'ping',
    title: 'answers a tiny request',
    revision: '1',
    async run({ send }) {
      await send({ messages: [{ role: 'user', content: 'Say OK.' }], maxTokens: 8 })
      return { outcome: 'pass' }
    },
  },
  1,
)

/** Runs experiments on a run's server, until the budget in minutes is spent. Nothing is journalled as a case. */
export function createLaboratory(
  run: FinishedCases,
  equipment: Equipment,
  trail: Trail,
): Laboratory {
  const { server, attach } = run
  const { settings } = run.target
  const { restartCommand, baseUrl, isolateMinutes } = settings
  const { runInFreshProcess } = equipment
  const cases = new Map(run.cases.map((testCase) => [testCase.id, testCase]))
  const durations = new Map(run.results.map(({ id, durationMs }) => [id, durationMs]))
  // Records of older releases do not say which cases had company.
  const fixed = settings.parallel === 'auto' ? 1 : settings.parallel
  const widths = new Map(
    run.results.map(({ id, company = 0, startedAt }) => [
      id,
      startedAt ? Math.min(company + 1, MAX_WIDTH) : fixed,
    ]),
  )
  const budgetMs = Math.ceil(isolateMinutes * 60_000)
  const endsAt = performance.now() + budgetMs
  const deadline = AbortSignal.timeout(budgetMs)
  const signal = AbortSignal.any([run.signal, deadline])
  const budget = `the budget of ${isolateMinutes} minute${isolateMinutes === 1 ? '' : 's'}`

  /** Work that cannot end in time is not started: an eight-hour soak would only burn the rest. */
  async function inTime<T>(expectedMs: number, work: () => Promise<T>): Promise<T> {
    const outOfTime = new Halt(`${budget} leaves no time for more (--isolate-minutes)`)
    run.signal.throwIfAborted()
    if (deadline.aborted || performance.now() + expectedMs > endsAt) throw outOfTime
    try {
      return await work()
    } catch (error) {
      run.signal.throwIfAborted()
      throw deadline.aborted ? outOfTime : error
    }
  }

  const restart =
    restartCommand && baseUrl
      ? () => restartByCommand(run.target, settings.wait ?? budgetMs / 1000, signal)
      : equipment.restart

  return {
    cache: settings.cache,
    marksColdPrompts: server.engine.cacheSwitch === 'none',
    widthOf: (id) => widths.get(id) ?? 1,
    otherRoutes: otherRoutesOf(settings),
    run: (id, cache, route) =>
      inTime(durations.get(id) ?? 0, async () => {
        const testCase = cases.get(id)
        if (!testCase) throw new RangeError(`The plan has no case ${id}.`)
        const environment = { server, settings, signal, attach, cache }
        const { result, sent } = await runCase(
          route ? onRoute(testCase, route) : testCase,
          environment,
        )
        trail.add(result, sent)
        return withPromptSize(result, server)
      }),
    async atLevel(id, pressure) {
      const original = cases.get(id)
      const wanted = original && formatCaseId({ ...original, pressure })
      if (!wanted || cases.has(wanted)) return wanted
      const planned = await equipment.planCase?.(wanted, pressure)
      if (planned) cases.set(wanted, planned)
      return planned && wanted
    },
    ping: () =>
      inTime(0, async () => (await runCase(PING, { server, settings, signal, attach })).result),
    runInFreshProcess:
      runInFreshProcess && ((ids, cache) => inTime(0, () => runInFreshProcess(ids, cache, signal))),
    restart:
      restart &&
      (() =>
        inTime(0, async () => {
          run.journal({ type: 'note', text: 'restarting the server' })
          await restart().catch((error: unknown) => {
            throw new Halt(`the server could not be restarted (${messageOf(error)})`)
          })
        })),
  }
}

/** A request that ended in an error has no token count, but its level or its length tells its size. */
export function withPromptSize(result: CaseResult, { facts: { contextSize } }: Server): CaseResult {
  const { promptTokens, pressure, length } = result
  const byLevel =
    pressure && contextSize && Math.round(pressure * (contextSize - reserveOf(contextSize)))
  return { ...result, promptTokens: promptTokens ?? (byLevel || length || null) }
}
