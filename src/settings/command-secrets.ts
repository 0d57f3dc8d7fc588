import { shellWords } from '../text/shell-words.ts'

/** Matches `--api-key` and `HF_TOKEN`, but not `--api-key-file`, `--tokenizer` or `--max-tokens`. */
const SECRET_NAME = /^[\w-]*((api|access|secret|[-_])key|secret|passw(or)?d|(?<![a-z])token)$/i

/** Secrets that stand inside a word: in a URL, a header or JSON, or known by their prefix. */
const EMBEDDED = [
  /:\/\/[^/\s:@]*:([^/\s@]+)@/g,
  /\bBearer ([^\s"']+)/g,
  /"\w*(?:key|secret|password|token)"\s*:\s*"([^"]+)"/gi,
  /\b(hf_[A-Za-z\d]{20,}|sk-[\w-]{16,})/g,
]

/** The keys and passwords that are written out in a shell command or its environment. */
export function secretsInCommand(
  command = '',
  env: Record<string, string | undefined> = {},
): string[] {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`)
  const words = [...shellWords(command), ...assignments]
  const found = words.flatMap((word, at) => {
    const [, name = '', value = ''] = /^(?:--env=)?([^=]+)=(.*)$/s.exec(word) ?? []
    const following = words.slice(at + 1)
    // vLLM takes several keys after one flag.
    const end = following.findIndex((next, index) => index > 0 && /^[-&|;<>]/.test(next))
    const count = /^--api[-_]key$/.test(word) ? (end < 0 ? following.length : end) : 1
    return [
      ...(SECRET_NAME.test(name) ? [value.replace(/;$/, '')] : []),
      ...(word.startsWith('-') && SECRET_NAME.test(word) ? following.slice(0, count) : []),
      ...EMBEDDED.flatMap((pattern) => [...word.matchAll(pattern)].map((match) => match[1] ?? '')),
      // The script of `bash -c` is a command too.
      ...(/\s/.test(word) && word.length < command.length ? secretsInCommand(word) : []),
    ]
  })
  // llama-server takes several keys with commas between them.
  return found
    .flatMap((secret) => [...new Set([secret, ...secret.split(',')])])
    .filter((secret) => secret && !/^(\$|--)/.test(secret))
}

/** A word that is no known flag or command, without the value that it may carry, which may be a key. */
export function withoutValue(word: string): string {
  const name = /^-[a-z](?=\w*\d|[\w-]{16})/i.exec(word)?.[0] ?? word.replace(/[=:\s].*/s, '')
  return name === word ? word : `${name}…`
}
