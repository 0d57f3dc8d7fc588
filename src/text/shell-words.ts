const WORD = /(?:[^\s'"\\]|\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*")+/g
const QUOTING = /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\([\s\S])/g

/** Joins continued lines and drops comment lines, so that a command reads as one line. */
export function joinLines(command: string): string {
  return command
    .replace(/^[ \t]*#.*$/gm, '')
    .replace(/[ \t]*\\[ \t]*\n\s*/g, ' ')
    .trim()
}

/** Splits a command into words as a POSIX shell would, but expands nothing. */
export function shellWords(command: string): string[] {
  return (joinLines(command).match(WORD) ?? []).map((word) =>
    word.replace(
      QUOTING,
      (_, single?: string, double?: string, escaped?: string) =>
        single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? '',
    ),
  )
}

/** The value of the last of these flags, written as `--flag value` or `--flag=value`. */
export function flagValue(words: readonly string[], ...flags: string[]): string | undefined {
  // vLLM takes underscores for hyphens.
  const nameOf = (word: string): string => word.replace(/=.*/s, '').replaceAll('_', '-')
  const at = words.findLastIndex((word) => flags.includes(nameOf(word)))
  return at < 0 ? undefined : (/=(.*)/s.exec(words[at] ?? '')?.[1] ?? words[at + 1])
}

/** The words of a command, with the script of `bash -c` or `ssh` opened up into its own words. */
export function commandWords(command: string): string[] {
  const words = shellWords(command)
  const isScript = (at: number): boolean =>
    /\s/.test(words[at] ?? '') &&
    (/^-[a-z]*c$/.test(words[at - 1] ?? '') || (words.includes('ssh') && at === words.length - 1))
  return words.flatMap((word, at) => {
    if (isScript(at) && word !== command) return commandWords(word)
    if (/^-[a-z]*c$/.test(word) && isScript(at + 1)) return []
    // An operator needs no space before it, as in `--port 8888; echo done`.
    return /\s/.test(word) ? word : word.split(/(;|&&|\|\|)/).filter(Boolean)
  })
}
