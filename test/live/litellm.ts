import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { freePort } from './llama-server.ts'
import { pythonBin } from './provision.ts'
import { startServer } from './start-server.ts'

const FETCHED_BY_DEFAULT = [
  'MODEL_COST_MAP',
  'ANTHROPIC_BETA_HEADERS',
  'AUTOROUTER_PRESETS',
  'BLOG_POSTS',
  'POLICY_TEMPLATES',
]

/** Starts a real LiteLLM proxy on loopback, before one server. It contacts nothing else. */
export async function startLiteLlm(upstream, contextSize, version) {
  const bin = version
    ? pythonBin(`litellm-${version}`, `litellm[proxy]==${version}`)
    : pythonBin('litellm', 'litellm[proxy]')
  const litellm = join(bin, 'litellm')
  const port = await freePort()
  const config = join(bin, '..', 'litellm.json')
  const model = {
    model_name: 'proxied',
    litellm_params: { model: 'hosted_vllm/model', api_base: upstream, api_key: 'none' },
    model_info: { max_input_tokens: contextSize },
  }
  writeFileSync(
    config,
    JSON.stringify({ model_list: [model], litellm_settings: { telemetry: false } }),
  )
  const apiKey = `sk-${randomBytes(32).toString('hex')}`
  const local = FETCHED_BY_DEFAULT.map((name) => [`LITELLM_LOCAL_${name}`, 'True'])
  const server = await startServer(
    [litellm, '--config', config, '--host', '127.0.0.1', '--port', String(port)],
    {
      port,
      path: '/health/liveliness',
      env: { ...Object.fromEntries(local), LITELLM_MASTER_KEY: apiKey },
    },
  )
  return { ...server, apiKey }
}
