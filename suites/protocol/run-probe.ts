import { z } from 'zod'
import type { FaultKind } from '../../src/causes.ts'
import { APIS } from '../../src/client/formats.ts'
import type { Api } from '../../src/client/types.ts'
import { digest } from '../../src/digest.ts'
import { InfraError } from '../../src/errors.ts'
import { createMemo, perRun } from '../../src/memoize.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { sendAside } from '../../src/run/send-aside.ts'
import type { Server } from '../../src/server/connect.ts'
import { attempt, type Mode, type ProbeAttempt } from './attempt.ts'
import { renderBugReport } from './bug-report.ts'
import type { Opinion } from './consult.ts'
import { listAttempts, nameOf, type Problem, passed, pointAtServer, worstOf } from './explain.ts'
import { leaveRepro } from './leave-repro.ts'
import type { ProtocolProbe } from './probe.ts'

interface ControlResults {
  controls: ProbeAttempt[]
  pointer?: string
  opinion?: Opinion
}

const inquiries = perRun((_: Server) => createMemo<ControlResults>())

/** Runs a probe streamed and not. When both fail, the other APIs serve as controls. */
export async function runProbe(
  probe: ProtocolProbe,
  api: Api,
  context: CaseContext,
): Promise<Verdict> {
  const { settings } = context
  const own: ProbeAttempt[] = []
  for (const stream of [true, false]) {
    context.note(nameOf({ api, stream }))
    const result = await attempt(probe, { api, stream }, context)
    // The target's own API has to be there.
    if (result.absent && api !== (settings.api ?? 'chat')) {
      const status = result.exchanges[0]?.status
      return { outcome: 'skipped', message: `the server has no ${api} API (HTTP ${status}).` }
    }
    // Without a response there is nothing to compare, and a second wait would only cost time.
    if (result.verdict.outcome === 'error' && !result.exchanges.at(-1)?.status && stream) {
      return result.verdict
    }
    own.push(result)
  }

  const worst = worstOf(own)
  if (!worst) return (own.find(passed) ?? own[0])?.verdict ?? { outcome: 'pass' }
  const failed = own.find(({ verdict }) => verdict === worst)
  if (failed) leaveRepro(worst, failed, context)
  const known = knownSchema.safeParse(context.baseline.kept[0]).data
  const damage = digest(own.map(({ verdict }) => damageOf(verdict)))
  const isAsKnown = known?.damage === damage
  // A reply that ran out of budget twice would only do so again, at the same cost.
  const needsControls =
    worst.outcome === 'fail' && worst.cause !== 'truncated' && !probe.client && !own.some(passed)
  const others = needsControls && !isAsKnown ? APIS.filter((other) => other !== api) : []
  const modes = others.map((other) => ({ api: other, stream: failed?.stream ?? true }))
  const sampled = settings.serverSampling || settings.temperature > 0
  // The gate reruns a failure many times, and the same one needs no new explanation.
  const { controls, pointer, opinion } = await inquiries(context.server)(
    `${api}/${probe.id} ${damage}`,
    async () => {
      const controls = await runControls(probe, modes, context)
      const pointer = pointAtServer(worst, own, controls, { sampled, client: probe.client })
      if (!failed || isAsKnown) return { controls, pointer }
      const opinion = await secondOpinion(probe, worst, failed, pointer !== undefined, context)
      return { controls, pointer, opinion }
    },
  )
  const blame = isAsKnown ? known.blame : (opinion?.blame ?? (pointer && 'server'))
  const { finding, fault } = (isAsKnown ? known : opinion) ?? {}
  context.baseline.keep({ damage, blame, finding, fault })
  const evidence =
    isAsKnown && blame ? 'The baseline has the very same failure.' : opinion?.evidence
  const verdict = evidence ? `Verdict: ${blame}. ${evidence}` : pointer
  const explanation = [
    worst.message,
    ...listAttempts(worst, [...own, ...controls]),
    ...(verdict ? [verdict] : []),
  ].join('\n')
  const title = `${api}/${probe.id}: ${probe.title}`
  const report = renderBugReport(title, explanation, [...own, ...controls], context)
  const path = context.attach(`protocol-${api}-${probe.id}.md`, report)
  const message = `${explanation}\nRaw exchange and curl command: ${path}`
  const named = { message, finding, fault: worst.fault ?? (fault as FaultKind | undefined) }
  if (worst.outcome === 'error') return { ...worst, ...named }
  // What a model miscopies, any change of kernels may double.
  const isServers = blame === 'server' || known?.blame === 'server'
  const size = isServers ? Math.max(...own.map(({ verdict }) => sizeOf(verdict))) : 0
  return { ...worst, ...named, size: size || undefined }
}

/** What a baseline keeps of a failure, so that the same one is not looked into again. */
const knownSchema = z.object({
  damage: z.string(),
  blame: z.string().optional(),
  finding: z.string().optional(),
  fault: z.string().optional(),
})

const sizeOf = (verdict: Verdict): number => (verdict.outcome === 'fail' && verdict.size) || 0

function damageOf(verdict: Verdict): unknown {
  return 'cause' in verdict ? [verdict.cause, verdict.fault, sizeOf(verdict)] : verdict.outcome
}

/** For a failure that a model could have brought about. */
async function secondOpinion(
  probe: ProtocolProbe,
  worst: Problem,
  { api, stream }: Mode,
  hasEvidence: boolean,
  context: CaseContext,
): Promise<Opinion | undefined> {
  if (
    worst.outcome === 'error' ||
    probe.client ||
    ['truncated', 'protocol-violation'].includes(worst.cause)
  ) {
    return undefined
  }
  const { consult } = await import('./consult.ts')
  return consult(probe, { api, stream }, hasEvidence, context).catch((error: unknown) => {
    if (!(error instanceof InfraError)) throw error
    return hasEvidence
      ? undefined
      : { blame: 'cannot tell', evidence: `A control failed: ${error.message}` }
  })
}

async function runControls(
  probe: ProtocolProbe,
  modes: Mode[],
  context: CaseContext,
): Promise<ProbeAttempt[]> {
  const controls: ProbeAttempt[] = []
  for (const mode of modes) {
    const control = await attempt(probe, mode, { ...context, send: sendAside(context) })
    if (!control.absent) controls.push(control)
    if (passed(control)) break
  }
  return controls
}
