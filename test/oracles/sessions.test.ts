import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, it, onTestFinished } from 'vitest'
import { startLlamaServer } from '../live/llama-server.ts'
import { exec } from '../live/provision.ts'
import { rigPython } from '../rig/install.ts'
import { templateFile } from '../rig/model-folder.ts'
import { startRig } from '../rig/start.ts'
import { logFile } from '../support/agent-log.ts'
import { run } from '../support/run.ts'
import { simulator } from '../support/servers.ts'
import { SHARED_DATA, sharedFile } from '../support/shared-data.ts'

const FOLDER = sharedFile('sessions')
/** The replies in each file, not counting an aborted one or a span that only wraps another. */
const TURNS = {
  'claude-code.jsonl': 10,
  'codex.jsonl': 9,
  'langfuse-pydantic-ai-tools.json': 4,
  'langfuse-vercel-aisdk.json': 1,
  'pi.jsonl': 6,
}

/** Whatever the model then says, the server must take each request. */
async function expectAccepted({ baseUrl, stop }) {
  onTestFinished(stop)
  const flags = {
    baseUrl,
    replay: [FOLDER],
    maxTokens: 4,
    noWarmup: true,
    parallel: 1,
    timeout: 600,
  }
  const { cases } = await run(flags)
  expect(cases).toHaveLength(30)
  const refused = cases.filter(({ outcome }) => outcome === 'error' || outcome === 'skipped')
  expect(refused.map(({ title, message }) => `${title}: ${message}`)).toEqual([])
}

describe.skipIf(!SHARED_DATA)("agents' real logs", { timeout: 900_000 }, () => {
  it('replay on the simulator, turn by turn', async () => {
    for (const name of readdirSync(FOLDER).filter((one) => one.includes('.json'))) {
      const { cases } = await run({ simulator: true, replay: [join(FOLDER, name)] })
      expect([name, cases.map(({ outcome }) => outcome)]).toEqual([
        name,
        Array(TURNS[name]).fill('pass'),
      ])
    }
  })

  it("give requests that vLLM's API server accepts", async () => {
    await expectAccepted(await startRig(await simulator(), { family: 'qwen3.6' }))
  })

  it('give requests that llama.cpp accepts', async () => {
    // Prefilling these with a trained model would take a CPU many minutes.
    const model = join(dirname(logFile('')), 'tiny.gguf')
    const { python, tokenizer } = rigPython()
    exec(python, [fileURLToPath(new URL('random-model.py', import.meta.url)), tokenizer, model])
    const args = ['-c', '32768', '-t', '1']
    await expectAccepted(await startLlamaServer({ model, template: templateFile('qwen3_6'), args }))
  })
})
