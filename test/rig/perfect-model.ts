import '../support/built-ins.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { listen } from '../../src/simulator/server.ts'
import { loadSuite } from '../../suites/index.ts'
import { FAMILIES } from './families.ts'

/** A simulator that plays the scenarios and the probes as well as the family's template allows. */
export async function startPerfectModel(family) {
  const { settings } = resolveSettings({ name: 'simulator', flags: {} })
  const context = { settings, root: process.cwd(), importFile: (path) => import(path) }
  const playerOf = async (name) => (await loadSuite(name)).createPlayer(context)
  const [scenarios, probes] = [await playerOf('tool-calls'), await playerOf('protocol')]
  const play = FAMILIES[family].callSeparator ? oneCallATurn(scenarios) : scenarios
  return listen({}, (request) => probes(request) ?? play(request))
}

/**
 * A player that makes the parallel calls of `play` one after the other, as a model must whose
 * template takes one call a message. `play` is shown the history as if they had been parallel.
 */
const oneCallATurn = (play) => (request) => {
  const seen = []
  const rest = [...request.messages]
  while (rest.length > 0) {
    if (!rest[0].calls?.length) {
      seen.push(rest.shift())
      continue
    }
    const calls = play({ ...request, messages: seen })?.calls
    if (!calls) return undefined
    const made = rest.splice(0, 2 * calls.length)
    if (made.length < 2 * calls.length) return { calls: [calls[made.length / 2]] }
    const results = made.filter(({ role }) => role === 'tool')
    seen.push({ ...made[0], calls: made.flatMap((message) => message.calls ?? []) }, ...results)
  }
  const turn = play({ ...request, messages: seen })
  return turn?.calls ? { ...turn, calls: turn.calls.slice(0, 1) } : turn
}
