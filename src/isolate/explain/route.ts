import { failsOnlyWhen } from '../contrast.ts'
import { isDear } from '../cost.ts'
import { judgeLike } from '../experiment.ts'
import type { Observation, Route } from '../laboratory.ts'
import type { Study } from '../study.ts'

/** Another route would only wait as long again, or meet the same fault of ours. */
const NOT_BY_ROUTE = new Set(['timeout', 'unreachable', 'harness-error'])

export interface RouteResult {
  /** The route on which the case passes. */
  cure?: Route
  /** Those on which it fails just the same. */
  alike: Route[]
}

export function nameRoute({ stream, api }: Route): string {
  if (api) return `on the ${api} API`
  return stream ? 'streamed' : 'unstreamed'
}

/** Sends the same conversation with streaming switched, and through the server's other APIs. */
export async function tryOtherRoutes(study: Study): Promise<RouteResult> {
  const { lab, victim, design, inquiry } = study
  const alike: Route[] = []
  for (const route of NOT_BY_ROUTE.has(victim.cause ?? '') ? [] : (lab.otherRoutes ?? [])) {
    // Another API may render another prompt, which is then prefilled whole.
    if (route.api && isDear(victim) && alike.some(({ api }) => api)) break
    let first: Observation | undefined = await lab.run(victim.id, lab.cache, route)
    // The server lacks that API, or the case chooses its own.
    if (first.outcome === 'skipped' || (first.outcome === 'error' && !judgeLike(victim)(first))) {
      continue
    }
    const spared = design(nameRoute(route), async () => {
      const seen = first ?? (await lab.run(victim.id, lab.cache, route))
      first = undefined
      return seen
    })
    if (await spared.run()) {
      if (spared.observations[0]?.cause === victim.cause) alike.push(route)
      continue
    }
    const contrast = { exposed: study.repeated, spared, random: inquiry.random }
    if (await failsOnlyWhen(contrast)) return { cure: route, alike }
  }
  return { alike }
}

export function describeCure(cure: Route): string {
  if (cure.api) {
    return `Fails every time on this API and passes ${nameRoute(cure)}: suspect how the server converts or parses for this one.`
  }
  const [bad, good] = [{ stream: !cure.stream }, cure].map(nameRoute)
  return `Fails only ${bad}, and passes ${good}: the model is right, so suspect the server's parser for ${bad} replies.`
}
