import { tryParseJson } from '../../src/json.ts'

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|dtype=[^)]*|-?\d[\d.]*|\w+|[[\]{}:]/gs
const WORDS: Record<string, string> = { None: 'null', nan: 'null', True: 'true', False: 'false' }
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

/** A list in a CSV cell is JSON, or as Python or NumPy prints it. Anything else stays as it is. */
export function fromListCell(value: unknown): unknown {
  if (typeof value !== 'string' || !value.trimStart().startsWith('[')) return value
  return tryParseJson(value) ?? tryParseJson(toJson(value)) ?? value
}

function toJson(printed: string): string {
  const tokens = (printed.match(TOKEN) ?? []).filter((token) => !/^(array$|dtype=)/.test(token))
  // NumPy prints no commas, so they are all put in anew.
  const comma = (at: number): string =>
    at > 0 && !/^[[{:]$/.test(tokens[at - 1] ?? '') && !/^[\]}:]$/.test(tokens[at] ?? '') ? ',' : ''
  return tokens.map((token, at) => comma(at) + toJsonToken(token)).join('')
}

function toJsonToken(token: string): string {
  if (/^-?\d/.test(token)) return String(Number(token))
  if (!/^['"]/.test(token)) return WORDS[token] ?? token
  const text = token
    .slice(1, -1)
    .replace(/\\(x\w{2}|u\w{4}|U\w{8}|.)/gs, (_, code: string) =>
      code.length > 1
        ? String.fromCodePoint(Number.parseInt(code.slice(1), 16) || 0)
        : (ESCAPES[code] ?? code),
    )
  return JSON.stringify(text)
}
