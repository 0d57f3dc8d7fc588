import { expect, it, onTestFinished } from 'vitest'
import { run } from '../../support/run.ts'
import { simulator } from '../../support/servers.ts'
import { startGateway } from './gateway.ts'

it.each([
  ['two', 2, undefined],
  ['all', Number.POSITIVE_INFINITY, 'fail'],
])(
  'blames a silent server only if it stays so (%s of the plainest replies lost)',
  async (_, lost, blame) => {
    let [isSilent, plainest] = [false, 0]
    const gateway = await startGateway((await simulator()).baseUrl, {
      reply(answer, { messages, max_tokens: budget }) {
        isSilent ||= budget > 128
        const isLost = messages[0].content === 'Say OK.' ? isSilent && ++plainest <= lost : isSilent
        if (isLost) Object.assign(answer, { content: '', calls: [] })
      },
    })
    onTestFinished(gateway.close)
    const { cases } = await run({ baseUrl: gateway.baseUrl, cases: 'fuzz/chat/values-1' })
    expect(plainest).toBe(3)
    expect(cases.find(({ finding }) => finding?.includes('Say OK'))?.outcome).toBe(blame)
  },
)
