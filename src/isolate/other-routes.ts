import { APIS } from '../client/formats.ts'
import { InfraError } from '../errors.ts'
import type { Case, CaseContext, Verdict } from '../run/case.ts'
import { verdictOfCase } from '../run/run-case.ts'
import type { Settings } from '../settings/schema.ts'
import type { Route } from './laboratory.ts'

export function otherRoutesOf({ noStream, api = 'chat' }: Settings): Route[] {
  const others = APIS.filter((other) => other !== api)
  return [{ stream: Boolean(noStream) }, ...others.map((other) => ({ api: other }))]
}

const NO_SUCH_ROUTE = new Set([404, 405, 501])

/** The case with its requests sent another way. It is skipped where that cannot be done. */
export function onRoute(testCase: Case, route: Route): Case {
  async function run(context: CaseContext): Promise<Verdict> {
    let isPossible = true
    const send: CaseContext['send'] = async (request, options) => {
      const isFixed = route.api ? request.api !== undefined : request.stream !== undefined
      if (isFixed || request.body || options?.encoded) isPossible = false
      if (!isPossible) throw new InfraError('harness-error', 'the case cannot go this way')
      return context.send({ ...request, ...route }, options).catch((error: unknown) => {
        if (error instanceof InfraError && NO_SUCH_ROUTE.has(error.status ?? 0)) isPossible = false
        throw error
      })
    }
    const verdict = await verdictOfCase(testCase, { ...context, send }).catch((error: unknown) => {
      if (isPossible) throw error
    })
    return isPossible && verdict ? verdict : { outcome: 'skipped', message: 'no such route' }
  }
  return { ...testCase, run }
}
