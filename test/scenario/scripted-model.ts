import { onTestFinished } from 'vitest'
import { playSolution } from '../../src/scenario/solution.ts'
import { listen } from '../../src/simulator/server.ts'

/** A server that answers any conversation with these steps. It lasts for one test. */
export async function scriptedModel(steps, { closed = false } = {}) {
  const server = await listen({}, ({ messages }) => playSolution(steps, messages))
  if (closed) await server.close()
  else onTestFinished(() => server.close())
  return { baseUrl: server.baseUrl }
}
