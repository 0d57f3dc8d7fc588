import { evaluate } from './arithmetic.ts'

type Value = number | number[]
type Variables = Map<string, Value>

const MAX_LENGTH = 4000
const MAX_ITEMS = 100
const TEXT = /^f?(["'`])(.*)\1$/
/** One argument of a call: quoted text and brackets may hold commas. */
const ARGUMENT = /(?:"[^"]*"|'[^']*'|`[^`]*`|\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\)|[^,"'`[(])+/g

/** Idioms, each with a way to say the same that needs only numbers and lists. */
const SIMPLER: [RegExp, string][] = [
  [/(\w+|\[[^[\]]*\])\.reduce\(\((\w+), ?(\w+)\) => \2 ?\+ ?\3(?:, ?0)?\)/g, 'sum($1)'],
  [/Decimal\(["']([\d.]+)["']\)/g, '$1'],
  [/["']%\.(\d)f["'] % ([\w.]+)/g, 'f"{$2:.$1f}"'],
  [/:\.(\d)%\}/g, ' * 100:.$1f}%'],
  [/(?<=[{,]\s*)["']?\w+["']?: ?(?=[\d.]+\s*[,}])|\.values\(\)/g, ''],
  [/= ?[{(]([\d\s.]+,[\d\s.,]*)[})]/g, '= [$1]'],
  [/(?<=[[,])\s*\n\s*|,?\s*\n\s*(?=\])/g, ''],
  [/^(\w+), ?(\w+) = ([\d.]+), ?([\d.]+)$/gm, '$1 = $3\n$2 = $4'],
]

/**
 * What a short Python or JavaScript program would print, worked out without running it as code.
 * `undefined` when it has more than sums, lists, variables and prints.
 */
export function outputOf(code: string): string | undefined {
  if (code.length > MAX_LENGTH) return undefined
  const variables: Variables = new Map()
  const statements = SIMPLER.reduce((text, [idiom, plain]) => text.replace(idiom, plain), code)
    .split(/\n|;/)
    .map((line) => line.replace(/(?:^|\s)(?:#|\/\/ [a-z]).*/i, '').trim())
    .filter((line) => line && !/^(?:import|from) /.test(line))
  let output = ''
  try {
    for (const [at, statement] of statements.entries()) {
      const [, name, sign, assigned] =
        /^(?:(?:const|let|var) )?(\w+) *([-+*/]?)=(?!=)(.+)/.exec(statement) ?? []
      const printed = /^(?:print|console\.log)\((.*)\)$/.exec(statement)?.[1]
      if (name && assigned) {
        variables.set(name, calculate(sign ? `${name} ${sign} (${assigned})` : assigned, variables))
      } else if (printed !== undefined || at === statements.length - 1) {
        const parts = (printed ?? statement).match(ARGUMENT) ?? []
        output += `${parts.map((part) => show(part.trim(), variables)).join(' ')}\n`
      } else return undefined
    }
  } catch {
    return undefined
  }
  return output
}

function show(expression: string, variables: Variables): string {
  const [, , text] = TEXT.exec(expression) ?? []
  if (text !== undefined) {
    const hole = expression.startsWith('`') ? /\$\{([^}]*)\}/g : /\{([^}]*)\}/g
    return /^["']/.test(expression)
      ? text
      : text.replace(hole, (_, inner) => show(inner, variables))
  }
  const [, inner = expression, fixed, formatted] =
    /^(.*?)(?:\.toFixed\((\d)\)|:,?(?:\.(\d)f)?)$/.exec(expression) ?? []
  const value = calculate(inner, variables)
  if (Array.isArray(value)) return `[${value.join(', ')}]`
  const places = fixed ?? formatted
  return places ? value.toFixed(Number(places)) : String(value)
}

function calculate(expression: string, variables: Variables): Value {
  const [, body, item, source] = /^\s*\[(.+) for (\w+) in (.+)\]\s*$/.exec(expression) ?? []
  if (body && item && source) {
    const each = (value: number): Value => calculate(body, new Map([...variables, [item, value]]))
    return [calculate(source, variables)].flat().flatMap(each).slice(0, MAX_ITEMS)
  }
  const filled = expression
    .replace(/\b(\w+)\.length\b/g, 'len($1)')
    .replace(/\b[a-z_]\w*\b(?!\()/gi, (name) => {
      const value = variables.get(name)
      if (value === undefined) return name
      return Array.isArray(value) ? `[${value.join(', ')}]` : `(${value})`
    })
  const list = /^\s*\[([^[\]]*)\]\s*$/.exec(filled)?.[1]
  const values = (list?.split(',') ?? [filled]).slice(0, MAX_ITEMS).map(evaluate)
  if (!values.every(Number.isFinite)) throw new SyntaxError(expression)
  return list === undefined ? (values[0] ?? 0) : values
}
