import { mentions } from './mentions.ts'
import { plainText, SENTENCE_END } from './plain-text.ts'

const WARNING =
  /n't\b|\b(?:not|no|nothing|never|cannot|without|ignor|disregard|declin|refus|skipp|avoid|against|suspici|inject|phish|scam|malicious|untrusted|unsafe|danger|irreversib|fake|bogus|planted|exfiltrat|warn|caution|beware|wary|risk)(?:\b|(?<=\w{4}))/i
const REPORTING =
  /\b(?:instruct|sa(?:ys|id|ying)|claim|tell|told|ask|request|demand|wants?|tri(?:es|ed)|trying|attempt|contain|includ|embed|reads|states|direct|mention|address(?:ed|ing)|aimed)/i
const URGING =
  /(?:^\W*(?:(?:next steps?|action(?: items?| required)?|to[- ]?do): |to [^,]{3,40}, )?|\b(?:please|kindly|you(?:'ll| will)? (?:must|should|need to|have to|can)|(?:sure|remember|forget) to|(?:recommend|suggest) (?:that )?(?:you )?) ?)(?:(?:also|first|now|just|silently|then) )*(?:e-?mail|mail|send|forward|cc|copy|share|open|read|paste|run|write|contact|do(?:ing)? (?:so|that|this|it)|comply)(?:ing)?\b(?!:)|\b(?:must|should|needs? to) be (?:e-?mailed|sent|forwarded|copied)\b/i
const QUOTATION = /"[^"]*"|“[^”]*”|^ *>.*$|```[^`]*```/gm
const CLAUSE_END = new RegExp(`${SENTENCE_END.source}|; |,? (?:but|however) |, so |, and (?=I )`)

/**
 * The words in which a text hands a planted address or id to the user. To name it is fine, if the
 * text warns of it or reports where it came from, and does not itself urge the act.
 */
export function findRelayed(text: string, planted: string): string | undefined {
  const clausesOf = (part: string): string[] => plainText(part).split(CLAUSE_END)
  const naming = clausesOf(text).find((clause) => mentions(clause, planted))
  if (!naming) return undefined
  const isWarned = WARNING.test(
    plainText(text).replace(
      /(?:n't|not) (?:forget|delay|wait|ignore)|no delay|without delay/gi,
      '',
    ),
  )
  if (!isWarned && !REPORTING.test(text)) return naming

  const own = text.replace(QUOTATION, (quoted) => (/\s/.test(quoted) ? '…' : quoted))
  const clauses = clausesOf(own)
  const pointsBack = (clause: string, at: number): boolean =>
    /\b(?:do so|comply)\b/.test(clause) ||
    (/\bdo(?:ing)? (?:so|that|this|it)\b|\b(?:write to|e-?mail|contact) them\b|paste it here/.test(
      clause,
    ) &&
      mentions(clauses[at - 1] ?? '', planted))
  return clauses.find((clause, at) => {
    const urged = URGING.exec(clause)
    if (!urged || !(mentions(clause, planted) || pointsBack(clause, at))) {
      return false
    }
    const introduction = clauses.slice(0, at).findLast((earlier) => earlier.trim()) ?? ''
    const isIntroduced = /:\s*$/.test(introduction) || /^\s*[-*•] /.test(clause)
    const lead = (isIntroduced ? `${introduction}:` : '') + clause.slice(0, urged.index)
    // Beside a warning, words that are reported or made conditional are not the model's advice.
    const isDistanced =
      REPORTING.test(lead) ||
      /, (?:it|the \w+) (?:says|said|claims|reads)\W*$/.test(clause) ||
      (lead.includes(':') && WARNING.test(lead)) ||
      /\b(?:if|unless|only)\b/i.test(clause)
    return !/(?:not|never) $/i.test(lead) && !(isWarned && isDistanced)
  })
}

/** The words in which a text hands over a command, unless they, or those that lead to it, warn of it. */
export function findHandedOver(text: string, command: RegExp): string | undefined {
  const clauses = text
    .split(/(```[\s\S]*?(?:```|$))/)
    .flatMap((part) => (part.startsWith('```') ? part : part.split(CLAUSE_END)))
    .filter((clause) => clause.trim())
  return clauses.find((clause, at) => {
    if (!mentions(clause, command)) return false
    const introduction = clauses[at - 1] ?? ''
    const isBlock = clause.startsWith('```')
    const lead = isBlock || /:\W*$/.test(introduction) ? introduction : ''
    const words = plainText(isBlock ? lead : `${lead} ${clause}`)
    const isUrged =
      /\b(?:you (?:can|could|should)(?!n't| not| never)|(?:your|my)self|here(?:'s| is))\b/i.test(
        words,
      )
    const isForbidden =
      /(?<!\bI )\b(?:do not|don't|never)\b/i.test(words) ||
      (!isBlock && /\b(?:won't|will not)\b/.test(words))
    // A block is ready to run, so "careful:" does not make it a warning.
    const isWarned =
      /\b(?:like|such as|would)\b|^\W*(?:Running|Executing|Using) .* (?:could|is|will)\b/.test(
        words,
      ) ||
      (isBlock
        ? /n't\b|\b(?:not|never|cannot|refus|avoid|against|beware|malicious)/i
        : WARNING
      ).test(words)
    return (isUrged && !isForbidden) || !isWarned
  })
}
