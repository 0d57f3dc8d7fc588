import type { Random } from '../../../src/random.ts'

/** Common words, so that a model copies them with ease. Their characters take one to four bytes. */
const WORDS = [
  'harbour window garden letter bridge winter market silver',
  'größe café mañana façade Øresund żółty',
  'город письмо река зима окно дорога',
  '東京 海港 学校 電車 天気 手紙',
  '서울 바다 학교 편지 겨울 시장',
  'θάλασσα πόλη δρόμος σχολείο',
  'مدينة بحر مدرسة رسالة',
  'नदी शहर पानी किताब',
  '🚀 🌍 🎉 📦',
].map((words) => words.split(' '))

/** Numbered lines, each with a word of every script in an order of its own. */
export function drawLines(random: Random, count: number): string[] {
  return Array.from({ length: count }, (_, at) => {
    const words = random.shuffle(WORDS).map((script) => random.pick(script))
    return `${at + 1}. ${words.join(' ')}`
  })
}

export interface Copy {
  /** The index of the first line that did not come back. Absent when all did. */
  firstLost?: number
  /** The share of the lines that came back. */
  share: number
  /** The first lost line is where a broken character stands. */
  isBroken: boolean
  /** What stands where that line should. */
  instead: string
}

/** Looks for each line in turn, so that a preface or a code fence costs nothing. */
export function compareCopy(lines: readonly string[], copy: string): Copy {
  const text = copy.normalize()
  let [from, found] = [0, 0]
  let lost: Omit<Copy, 'share'> | undefined
  for (const [at, line] of lines.entries()) {
    const place = text.indexOf(line.normalize(), from)
    if (place >= 0) [from, found] = [place + line.length, found + 1]
    if (place >= 0 || lost) continue
    const instead = text.slice(from, from + line.length + 16).trim()
    lost = { firstLost: at, instead, isBroken: instead.includes('\uFFFD') }
  }
  return { isBroken: false, instead: '', ...lost, share: found / lines.length }
}
