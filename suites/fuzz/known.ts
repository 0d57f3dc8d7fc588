import { z } from 'zod'
import { allEnded } from '../../src/all-ended.ts'
import { FAIL_CAUSES, type FaultKind } from '../../src/causes.ts'
import { parseArguments } from '../../src/client/defects.ts'
import type { Asker } from '../../src/dictation/asker.ts'
import { type Examined, examine } from '../../src/dictation/diagnose-all.ts'
import { digest } from '../../src/digest.ts'
import type { CaseBaseline, Verdict } from '../../src/run/case.ts'

/** What a baseline keeps of a case. For one that had nothing wrong, all of it is absent. */
const knownSchema = z.object({
  triggers: z.array(z.string()).default([]),
  /** The optional features that the server refused. */
  refused: z.array(z.string()).default([]),
  /** Each request that showed something, by the places of its features in the case's own. */
  steps: z.array(z.object({ features: z.array(z.int()), damage: z.string() })).default([]),
  outcome: z.enum(['pass', 'skipped', 'partial', 'fail']).default('pass'),
  cause: z.enum(FAIL_CAUSES).optional(),
  fault: z.string().optional(),
  finding: z.string().optional(),
  size: z.number().optional(),
})

export type Known = z.infer<typeof knownSchema>

export const readKnown = ({ kept }: CaseBaseline): Known | undefined =>
  knownSchema.safeParse(kept[0]).data

/** Equal only for replies that are wrong in just the same way. */
function damageOf({ answered: { symptoms, exchange }, lost }: Examined): string {
  const kinds = symptoms.map(({ kind, detail }) => (kind === 'text' ? detail : kind))
  const calls = exchange?.reply.calls.map((call) => [call.name, parseArguments(call)])
  return digest([lost?.effect, kinds, calls])
}

/** A reply whose arguments could all be compared hides nothing, so no later step is needed. */
function showsAll({ answered, lost }: Examined): boolean {
  return !lost && answered.symptoms.every((one) => one.argument || one.kind.startsWith('deviation'))
}

export function toKnown(
  verdict: Verdict,
  steps: readonly Examined[],
  named: Pick<Known, 'triggers' | 'refused'>,
): object {
  if (named.triggers.length + named.refused.length === 0) return {}
  const all = steps[0]?.answered.built.sample.features ?? []
  const needed = steps.slice(0, steps.findIndex(showsAll) + 1 || undefined)
  return {
    ...verdict,
    message: undefined,
    ...named,
    steps: needed.map((step) => ({
      features: step.answered.built.sample.features.map((feature) => all.indexOf(feature)),
      damage: damageOf(step),
    })),
  }
}

/** Whether the case goes wrong just as it did in the baseline, so that its old diagnosis stands. */
export async function isAsKnown(asker: Asker, first: Examined, known: Known): Promise<boolean> {
  const [whole, ...rest] = known.steps
  if (whole?.damage !== damageOf(first)) return false
  const { sample } = first.answered.built
  const alike = rest.map(async (step) => {
    const features = step.features.flatMap((at) => sample.features[at] ?? [])
    return damageOf(await examine(asker, { ...sample, features }, { own: true })) === step.damage
  })
  return !(await allEnded(alike)).includes(false)
}

export function verdictOfKnown({ outcome, cause, fault, finding, size, triggers }: Known): Verdict {
  const [first, ...others] = new Set(triggers)
  const blame = { pass: '', fail: 'server', skipped: 'model', partial: 'cannot tell' }[outcome]
  const message = [
    `${first}.`,
    `Verdict: ${blame}. The baseline has the very same failure. Run the case without --baseline to shrink it again.`,
    ...others.map((trigger) => `Also: ${trigger}.`),
  ].join('\n')
  if (outcome === 'skipped') return { outcome, message }
  if (outcome === 'partial') return { outcome, message, finding }
  if (outcome === 'pass' || !cause) return { outcome: 'pass' }
  return { outcome, cause, message, finding, size, fault: fault as FaultKind | undefined }
}
