import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { freePort } from './llama-server.ts'
import { CACHE, condaBin } from './provision.ts'
import { startServer } from './start-server.ts'

/** The tool template of smollm2-tools.jinja, in Ollama's own language. */
const TEMPLATE = `<|im_start|>system
{{ if .System }}{{ .System }}{{ else }}You are a helpful assistant.{{ end }}
{{- if .Tools }}

You have access to the following tools:
<tools>{{ .Tools }}</tools>

To call tools, reply in exactly this format and with no other text:
<tool_call>[{"name": "func_name", "arguments": {"argument1": "value1"}}]</tool_call>
{{- end }}<|im_end|>
{{ range .Messages }}
{{- if eq .Role "tool" }}<|im_start|>user
The tool returned: {{ .Content }}<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range $i, $_ := .ToolCalls }}{{ if $i }}, {{ end }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
`

/** Starts a real Ollama on loopback with one model, made from a GGUF file. */
export async function startOllama(model, contextSize = 8192, version = undefined) {
  const name = version ? `ollama-${version}` : 'ollama'
  const ollama = join(condaBin(name, `ollama=${version ?? '*'}=cpu*`), 'ollama')
  const home = join(CACHE, `${name}-${basename(model, '.gguf')}`)
  mkdirSync(home, { recursive: true })
  const port = await freePort()
  const env = {
    HOME: home,
    OLLAMA_HOST: `127.0.0.1:${port}`,
    OLLAMA_CONTEXT_LENGTH: String(contextSize),
    OLLAMA_NO_CLOUD: '1',
  }
  const server = await startServer([ollama, 'serve'], { port, path: '/api/version', env })
  try {
    const recipe = join(home, 'Modelfile')
    // llama-server's own variable. On a busy machine one thread is faster, since threads spin.
    const threads = `PARAMETER num_thread ${process.env.LLAMA_ARG_THREADS ?? 0}`
    const lines = [
      `FROM ${model}`,
      `TEMPLATE """${TEMPLATE}"""`,
      'PARAMETER stop <|im_end|>',
      threads,
    ]
    writeFileSync(recipe, lines.join('\n'))
    execFileSync(ollama, ['create', 'smollm2', '-f', recipe], { env, stdio: 'pipe' })
  } catch (error) {
    await server.stop()
    throw error
  }
  return server
}
