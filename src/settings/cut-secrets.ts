const CUT = /( ?(?:…|\.\.\.) ?)/
/** Fewer characters tell nothing of a key, and are often ordinary text. */
const LEAST = 4

/**
 * Hides what is left of a secret on either side of an ellipsis. Text is shortened in many places
 * that know no secrets, servers among them, and half a key no longer matches the whole.
 */
export function hideCutSecrets(text: string, secrets: readonly string[], hidden: string): string {
  const pieces = text.split(CUT)
  const hideEnds = (piece: string, at: number): string => {
    if (at % 2 === 1) return piece
    const longest = (isPart: (secret: string, length: number) => boolean): number =>
      Math.max(0, ...secrets.map((secret) => longestPart(secret, piece, isPart)))
    const [follows, precedes] = [at > 0, at < pieces.length - 1]
    if (
      follows &&
      precedes &&
      piece.length >= LEAST &&
      secrets.some((one) => one.includes(piece))
    ) {
      return hidden
    }
    const head = follows ? longest((secret, length) => piece.startsWith(secret.slice(-length))) : 0
    const tail = precedes ? longest((secret, length) => piece.endsWith(secret.slice(0, length))) : 0
    return (head ? hidden : '') + piece.slice(head, piece.length - tail) + (tail ? hidden : '')
  }
  return pieces.length === 1 ? text : pieces.map(hideEnds).join('')
}

function longestPart(
  secret: string,
  piece: string,
  isPart: (secret: string, length: number) => boolean,
): number {
  for (let length = Math.min(secret.length, piece.length); length >= LEAST; length--) {
    if (isPart(secret, length)) return length
  }
  return 0
}
