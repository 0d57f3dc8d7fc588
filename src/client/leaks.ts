import { escapeRegExp } from '../text/escape-regexp.ts'
import { quote } from '../text/format.ts'

/** Marks that model families write around a call, and that a server's parser should consume. */
const CALL_SYNTAXES: [family: string, mark: RegExp][] = [
  ['Hermes, Qwen or GLM', /<\/?tool_calls?\b|<\/?arg_(key|value)>/],
  ['Qwen3-Coder or Llama', /<(function|parameter)(=|\s+name=|\s*$)|<\/(function|parameter)>/],
  ['Llama', /<\|python_(tag|start|end)\|>/],
  ['Mistral', /\[TOOL_CALLS\]|\w\[ARGS\]|\[ARGS\]\s*\{|\[CALL_ID\]/],
  ['DeepSeek', /<[｜|]tool[▁_ ](calls?[▁_ ](begin|end)|sep)|<\/?[｜|]DSML[｜|]/],
  ['Kimi, Granite, LFM or Phi', /<\|\/?tool_call|<\|tool_calls_section|\bfunctools\[/],
  ['Kimi', /\bfunctions\.[\w-]+:\d+/],
  ['gpt-oss', /\bto=functions\.|<\|(channel|constrain|call)\|>/],
  ['Gemma', /<(start|end)_function_call>|```tool_(code|call)|\bcall:[\w-]+\{|<\|"\|>/],
  ['MiniMax or Seed', /<\/?(minimax|seed):tool_call|<invoke\s+name=|<\/invoke>/],
  ['Command', /<\|(START|END)_ACTION\|>/],
  ['InternLM', /<\|action_(start|end)\|>|<\|plugin\|>/],
  ['Nemotron', /<\/?TOOLCALL>/],
  ['LongCat or Step', /<\/?longcat_tool_call|<\/?steptml:invoke/],
  ['Dots, Zyphra or IFM', /<\/?[a-z]+[_|](tool_calls?|function_call|arg_key|arg_value)>/],
  ['XML', /<\/?function_calls?>|<\/?tool_use>/],
]

export const CALL_MARK = new RegExp(CALL_SYNTAXES.map(([, mark]) => mark.source).join('|'))

/** Describes call markup in `text`, whole or in part. */
export function findCallMarkup(text: string): string | undefined {
  for (const [family, mark] of CALL_SYNTAXES) {
    const at = text.search(mark)
    if (at >= 0) return `${family} call syntax: ${quote(text.slice(at), 140)}`
  }
  return undefined
}

/** Whether a tool's name stands as it does in a call, after a mark or a quote, and not in prose. */
export function spellsCall(text: string, toolNames: readonly string[]): boolean {
  const name = `(?:${toolNames.map(escapeRegExp).join('|')})`
  return new RegExp(`(?:["'=.:[\\]>]|>\\s*\\n)${name}(?![\\w-])|\\b${name}[({[]`).test(text)
}

/**
 * Describes a call that has no marks, only the name of a tool on offer: bare JSON, as Llama and
 * xLAM write it, or a Python expression that is the whole text.
 */
export function findBareCall(text: string, toolNames: readonly string[]): string | undefined {
  const hasArguments = /["'](arguments|parameters|args|input)["']\s*:/.test(text)
  const named = hasArguments
    ? [...text.matchAll(/["'](?:name|tool|tool_name|function)["']\s*:\s*["']([\w.-]+)["']/g)]
    : []
  const python = /^\s*(?:```\w*\s*)?\[?\s*([\w.-]+)\((?=\s*(?:\w+\s*=|\)|\{))/.exec(text)
  const match = [...named, python].find((found) => found?.[1] && toolNames.includes(found[1]))
  if (!match) return undefined
  return `a call to ${match[1]} written as text: ${quote(text.slice(Math.max(0, match.index - 1)), 140)}`
}
