import { createTraffic } from '../client/traffic.ts'
import { InfraError } from '../errors.ts'
import { contextFor } from '../run/dataset-path.ts'
import type { Plan } from '../run/plan.ts'
import type { Server } from '../server/connect.ts'
import { UNKNOWN_ENGINE } from '../server/engines.ts'
import { UNKNOWN_SERVER } from '../server/facts.ts'
import type { ReachedServer } from './reach-server.ts'

/**
 * Stands in for the server when every suite reads results that were made earlier. The record then
 * names the model that made them, and not whatever runs at the target's address today.
 */
export async function reachNoServer({ suites, context }: Plan): Promise<ReachedServer | undefined> {
  const models = await Promise.all(
    [...suites].map(([name, one]) => one.recordedModel?.(contextFor(name, context))),
  )
  const [model] = models
  if (model === undefined || models.includes(undefined)) return undefined

  const refuse = (): never => {
    throw new InfraError('harness-error', 'this run reads saved results, and has no server to ask.')
  }
  const server: Server = {
    facts: { ...UNKNOWN_SERVER, engine: UNKNOWN_ENGINE.name, model, url: '' },
    engine: UNKNOWN_ENGINE,
    connection: {
      url: '',
      api: refuse,
      root: refuse,
      send: refuse,
      fetchJson: refuse,
      close: async () => {},
    },
    traffic: createTraffic(1),
    client: { send: refuse, complete: refuse, adapt: refuse },
    tokens: { method: refuse, count: refuse },
    maxTokens: 0,
    warnings: [],
  }
  return { server, close: server.connection.close }
}
