import { commandWords, flagValue } from '../../text/shell-words.ts'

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
  [/\bllama(-server|-cpp| serve)\b/, '8080'],
  [/\bsglang\b/, '30000'],
  [/\bvllm\b/, '8000'],
]

/** The port that the program or runtime named in `text` takes when given none. */
export function defaultPort(text = ''): string | undefined {
  return DEFAULT_PORTS.find(([program]) => program.test(text.toLowerCase()))?.[1]
}

/** Reads the flags of vLLM, SGLang and llama-server, and of a `docker run` around them. */
export function readServerFlags(command: string): ServerFlags {
  const words = commandWords(command)
  const value = (...flags: string[]): string | undefined => flagValue(words, ...flags)
  const served = words[words.indexOf('serve') + 1]
  // llama-server shares its window out among its slots.
  const oneSlot = (value('-np', '--parallel') ?? '1') === '1'
  return {
    host: value('--host'),
    port: value('--port'),
    ...publishedAddress(words, value('--port') ?? defaultPort(command)),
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

export function publishedPorts(
  words: string[],
): { host?: string; port?: string; inside?: string }[] {
  return words
    .map((_, at) => flagValue(words.slice(at, at + 2), '-p', '--publish'))
    .map((mapping) => /^(?:(.+):)?(\d+):(\d+)(?:\/tcp)?$/.exec(mapping ?? ''))
    .flatMap((match) => (match ? { host: match[1], port: match[2], inside: match[3] } : []))
}

/** A container is reached at the port that it publishes, whatever it binds inside. */
function publishedAddress(words: string[], inside: string | undefined): ServerFlags {
  const published = publishedPorts(words)
  const { host, port } = published.find((one) => one.inside === inside) ?? published[0] ?? {}
  return port ? { host, port } : {}
}

const IMAGE_VARIABLE = /^\$\{?\w*(image|img)\b/i
const CONTAINER_ENGINE = /(^|\/)(docker|podman|nerdctl)(-compose)?$/
const DETACH =
  /^(--detach|-[itPqT]*d[itPqT]*)(=(1|[tT]|true|True|TRUE))?$|^-[itPqT]*d[itPqT]*[pevwu]/
/** The options of `run` and `exec` that take no value. Any other takes the word after it. */
const SWITCH =
  /^(-[ditPqT]+|--(rm|rmi|init|privileged|read-only|interactive|tty|publish-all|quiet|detach|replace|build|service-ports|remove-orphans|use-[\w-]+|no-[\w-]+|oom-kill-disable|sig-proxy|disable-content-trust|env-host|http-proxy))$/

/** `docker run -d` returns at once, and leaves a container that no signal of ours reaches. */
export function detaches(command: string): boolean {
  const words = commandWords(command)
  return words.some((word, at) => {
    if (!CONTAINER_ENGINE.test(word)) return false
    const end = words.findIndex((next, index) => index > at && /^[;&|]+$/.test(next))
    return engineOptions(words.slice(at + 1, end < 0 ? undefined : end)).some(
      (option) => DETACH.test(option) || option === '--wait',
    )
  })
}

/** What follows the image belongs to the server, where `-td` is a number of threads. */
function engineOptions(words: string[]): string[] {
  const verb = words.findIndex((word) => /^(run|exec|up)$/.test(word))
  if (verb < 0) return []
  const rest = words.slice(verb + 1)
  if (words[verb] === 'up') return rest
  const isOwn = (word: string, before = ''): boolean =>
    // A variable or a substitution may stand for options.
    /^[-$`]|[)`]$/.test(word) || (/^-(-[^=]+|[a-zA-Z]+)$/.test(before) && !SWITCH.test(before))
  const image = rest.findIndex(
    (word, at) => !isOwn(word, rest[at - 1]) || IMAGE_VARIABLE.test(word),
  )
  return rest.slice(0, image < 0 ? undefined : image)
}
