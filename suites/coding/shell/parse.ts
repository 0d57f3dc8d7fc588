import { ToolError } from '../world/workspace.ts'

export interface Word {
  text: string
  /** It has a wildcard outside quotes. */
  isGlob: boolean
}

export interface Command {
  /** How it is joined to the command before it. */
  after: ';' | '&&' | '||' | '|'
  words: Word[]
  redirects: { operator: string; target: string }[]
  hereDocument?: string
}

const TOKEN =
  /[ \t]+|\\\n|#.*|(?<join>&&|\|\||\|&?|[;\n])|\d?>&\d|(?<redirect><<-?|[&\d]?>>?|<)|(?<word>(?:\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\.|[^\s'"\\;&|<>()`])+)/y
const PART = /\$'((?:\\.|[^'\\])*)'|'([^']*)'|"((?:\\[\s\S]|[^"\\])*)"|\\(.)|([^'"\\$]+|\$)/g
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\\': '\\', "'": "'" }

export function unescapeText(text: string): string {
  return text.replace(/\\(.)/g, (whole, letter) => ESCAPES[letter] ?? whole)
}

function toWord(source: string): Word {
  let isGlob = false
  const text = source.replace(PART, (_, dollar, single, double, escaped, bare) => {
    if (bare !== undefined) isGlob ||= /[*?]|\{.*,/.test(bare)
    if (dollar !== undefined) return unescapeText(dollar)
    if (double === undefined) return single ?? escaped ?? bare
    if (/(?<!\\)\$\(/.test(double)) throw new ToolError('This shell has no $(…).')
    return double.replace(/\\(["\\$`])/g, '$1')
  })
  return { text, isGlob }
}

/** Splits a command line as a POSIX shell would, for the syntax that this one has. */
export function parseCommandLine(line: string): Command[] {
  let command: Command = { after: ';', words: [], redirects: [] }
  const commands = [command]
  let awaiting: { command: Command; end: string } | undefined
  let operator: string | undefined

  for (let at = 0; at < line.length; ) {
    TOKEN.lastIndex = at
    const token = TOKEN.exec(line)
    if (!token) {
      throw new ToolError(
        `This shell cannot parse ${line.slice(at, at + 40)}. It has no subshells or $(…), and quotes must be closed.`,
      )
    }
    at = TOKEN.lastIndex
    const { join, redirect, word } = token.groups ?? {}
    if (redirect) operator = redirect
    if (word && operator) {
      const target = toWord(word).text
      if (operator.startsWith('<<')) awaiting = { command, end: target }
      else command.redirects.push({ operator, target })
      operator = undefined
    } else if (word) command.words.push(toWord(word))
    if (join === '\n' && awaiting) {
      const rest = line.slice(at).split('\n')
      const end = rest.indexOf(awaiting.end)
      const body = rest.slice(0, end < 0 ? undefined : end).map((text) => `${text}\n`)
      awaiting.command.hereDocument = body.join('')
      at += awaiting.command.hereDocument.length + awaiting.end.length
      awaiting = undefined
    }
    if (join && command.words.length > 0) {
      const after = join.replace('\n', ';').replace('|&', '|') as Command['after']
      command = { after, words: [], redirects: [] }
      commands.push(command)
    }
  }
  return commands.filter(({ words }) => words.length > 0)
}
