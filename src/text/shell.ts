/** Joins words into a command that a POSIX shell reads back as the same words. */
export function shellCommand(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w./-][\w@%+=:,./#-]*$/.test(word) ? word : quoteWord(word)))
    .join(' ')
}

function quoteWord(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`
}
