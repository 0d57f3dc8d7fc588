import { flagValue, shellWords } from '../../text/shell-words.ts'

/** What a server's command line says about it. */
export interface ServerFlags {
  host?: string
  port?: string
  servedName?: string
  model?: string
  window?: string
  apiKey?: string
}

const DEFAULT_PORTS: [program: RegExp, port: string][] = [
  [/\bllama-(server|cpp)\b/, '8080'],
  [/\bsglang\b/, '30000'],
  [/\bvllm\b/, '8000'],
]

/** The port that the program or runtime named in `text` takes when given none. */
export function defaultPort(text = ''): string | undefined {
  return DEFAULT_PORTS.find(([program]) => program.test(text.toLowerCase()))?.[1]
}

/** Reads the flags of vLLM, SGLang and llama-server, and of a `docker run` around them. */
export function readServerFlags(command: string): ServerFlags {
  const words = shellWords(command)
  const value = (...flags: string[]): string | undefined => flagValue(words, ...flags)
  const served = words[words.indexOf('serve') + 1]
  // llama-server shares its window out among its slots.
  const oneSlot = (value('-np', '--parallel') ?? '1') === '1'
  return {
    host: value('--host'),
    port: value('--port'),
    ...publishedAddress(words, value('--port')),
    servedName: value('--served-model-name', '--alias')?.split(',')[0],
    model:
      value('--model', '--model-path') ??
      (words.includes('serve') && !served?.startsWith('-') ? served : undefined),
    window:
      value('--max-model-len', '--context-length') ??
      (oneSlot ? value('-c', '--ctx-size') : undefined),
    apiKey: value('--api-key')?.split(',')[0],
  }
}

/** A container is reached at the port that it publishes, whatever it binds inside. */
function publishedAddress(words: string[], inside: string | undefined): ServerFlags {
  const published = words
    .map((_, at) => flagValue(words.slice(at, at + 2), '-p', '--publish'))
    .map((mapping) => /^(?:(.+):)?(\d+):(\d+)(?:\/tcp)?$/.exec(mapping ?? ''))
    .filter((match) => match !== null)
  const [, host, port] = published.find((match) => match[3] === inside) ?? published[0] ?? []
  return port ? { host, port } : {}
}

/** `docker run -d` returns at once, and leaves a container that no signal of ours reaches. */
export function detaches(command: string): boolean {
  const words = shellWords(command)
  const engine = words.findIndex((word) => /(^|\/)(docker|podman|nerdctl)(-compose)?$/.test(word))
  return engine >= 0 && words.slice(engine).some((word) => /^(-[it]*d[it]*|--detach)$/.test(word))
}
