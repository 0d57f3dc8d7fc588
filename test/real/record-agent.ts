import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { PROFILES } from '../../src/agents/index.ts'
import { listen } from '../../src/simulator/server.ts'
import { TOOL_EVAL } from '../bench/measure.ts'

// Has a real agent hold a tool loop with a scripted model, through `tool-eval record`:
//   unshare -rn node record-agent.ts NAME ITS_NODE_MODULES EMPTY_HOME
// The recording is HOME/recording.jsonl.

const [name, modules, home] = process.argv.slice(2)
const TASK = 'Run the checks.'

const AGENTS = {
  codex: (url) => ({
    file: '.codex/config.toml',
    config: [
      ...['model = "simulated"', 'model_provider = "local"', 'check_for_update_on_startup = false'],
      ...['analytics.enabled = false', 'feedback.enabled = false', '[model_providers.local]'],
      ...['name = "local"', `base_url = "${url}"`, 'wire_api = "responses"'],
    ].join('\n'),
    command: ['.bin/codex', 'exec', '--skip-git-repo-check', TASK],
  }),
  opencode: (baseURL) => ({
    file: 'work/opencode.json',
    config: JSON.stringify({
      autoupdate: false,
      share: 'disabled',
      model: 'local/simulated',
      provider: {
        local: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL },
          models: { simulated: {} },
        },
      },
    }),
    env: Object.fromEntries(
      ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'].map((what) => [
        `OPENCODE_DISABLE_${what}`,
        '1',
      ]),
    ),
    command: [`opencode-linux-${process.arch}/bin/opencode`, 'run', '--pure', TASK],
  }),
  pi: (baseUrl) => ({
    file: '.pi/agent/models.json',
    config: JSON.stringify({
      providers: {
        local: {
          baseUrl,
          api: 'openai-completions',
          apiKey: 'none',
          models: [{ id: 'simulated', reasoning: true }],
        },
      },
    }),
    env: { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' },
    command: ['.bin/pi', '--provider', 'local', '--model', 'simulated', '-p', TASK],
  }),
  openclaw: (baseUrl) => ({
    file: '.openclaw/openclaw.json',
    config: JSON.stringify({
      update: { checkOnStart: false },
      agents: { defaults: { model: { primary: 'local/simulated' } } },
      models: {
        providers: {
          local: {
            baseUrl,
            api: 'openai-responses',
            apiKey: 'none',
            models: [
              { id: 'simulated', name: 'simulated', contextWindow: 200_000, maxTokens: 8192 },
            ],
          },
        },
      },
    }),
    env: { OPENCLAW_NO_AUTO_UPDATE: '1' },
    command: ['.bin/openclaw', 'agent', '--local', '--agent', 'main', '--message', TASK],
  }),
}

if (Object.keys(networkInterfaces()).length > 0) {
  throw new Error(
    'An agent runs only in a network namespace of its own. Start this with unshare -rn.',
  )
}
execFileSync('ip', ['link', 'set', 'lo', 'up'])

const { run } = PROFILES[name].actions
const calls = [{ name: run.tool, arguments: JSON.stringify(run.args('echo checked')) }]
const TURNS = [
  { content: 'I will.', calls },
  { reasoning: 'Once more.', calls },
  { content: 'Done.' },
]
const model = await listen({}, ({ tools, messages }) =>
  tools?.length
    ? TURNS[messages.filter(({ role }) => role === 'tool').length]
    : { content: 'Checks' },
)
const [node, cli] = TOOL_EVAL
const flags = ['--base-url', model.baseUrl, '--port', '0', '-o', join(home, 'recording.jsonl')]
const recorder = spawn(node, [cli, 'record', ...flags], { cwd: home })
try {
  const url = String(await once(recorder.stdout, 'data')).trim()
  const {
    file,
    config,
    env,
    command: [program, ...args],
  } = AGENTS[name](url)
  for (const folder of ['work', dirname(file)]) mkdirSync(join(home, folder), { recursive: true })
  writeFileSync(join(home, file), config)
  const running = promisify(execFile)(join(modules, program), args, {
    cwd: join(home, 'work'),
    env: { HOME: home, PATH: `${dirname(node)}:/usr/bin:/bin`, DO_NOT_TRACK: '1', ...env },
    timeout: 600_000,
  })
  running.child.stdin.end()
  await running
} finally {
  recorder.kill('SIGINT')
  await Promise.all([once(recorder, 'exit'), model.close()])
}
