import { PNG } from 'pngjs'

/** A font of 5 by 7 dots. Each of a glyph's seven digits is one row, in base 32. */
const FONT = new Map(
  `Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh Ie44444e J72222ic
  Khikokih Lggggggv Mhrllhhh Nhpljhhh Oehhhhhe Puhhuggg Qehhhlid Ruhhukih Sfgge11u Tv444444
  Uhhhhhhe Vhhhhha4 Whhhllla Xhha4ahh Yhha4444 Zv1248gv 0ehjlphe 14c4444e 2eh1248v 3v2421he
  426aiv22 5vgu11he 668guhhe 7v124888 8ehhehhe 9ehhf12c .00000cc :0cc0cc0 -000v000`
    .split(/\s+/)
    .map((entry) => [entry.slice(0, 1), entry.slice(1)]),
)
const LETTERS = new Map([...FONT].map(([letter, glyph]) => [glyph, letter]))

/** In pixels. */
const [DOT, MARGIN, COLUMN, LINE] = [3, 40, 19, 40]
const [COLUMNS, LINES] = [36, 9]
const [WIDTH, HEIGHT] = [2 * MARGIN + COLUMNS * COLUMN, 2 * MARGIN + LINES * LINE]
const DATA_URL = 'data:image/png;base64,'

const range = (count: number): number[] => [...Array(count).keys()]

function pixelAt(line: number, column: number, row: number, dot: number): number {
  return (MARGIN + line * LINE + row * DOT) * WIDTH + MARGIN + column * COLUMN + dot * DOT
}

/** Prints lines of capitals and digits in black on white, as a PNG's data URL. */
export function printPage(lines: readonly string[]): string {
  const data = Buffer.alloc(WIDTH * HEIGHT, 255)
  for (const [line, text] of lines.entries()) {
    for (const [column, letter] of [...text].entries()) {
      for (const [row, digit] of [...(FONT.get(letter) ?? '')].entries()) {
        for (const dot of range(5).filter((at) => Number.parseInt(digit, 32) & (16 >> at))) {
          const corner = pixelAt(line, column, row, dot)
          for (const y of range(DOT)) data.fill(0, corner + y * WIDTH, corner + y * WIDTH + DOT)
        }
      }
    }
  }
  const image = Object.assign(new PNG(), { width: WIDTH, height: HEIGHT, data })
  const grey = { colorType: 0, inputColorType: 0, inputHasAlpha: false, filterType: 0 } as const
  return DATA_URL + PNG.sync.write(image, grey).toString('base64')
}

/** Reads a page of `printPage` back from its pixels. */
export function readPage(url: string): string[] {
  const { data } = PNG.sync.read(Buffer.from(url.slice(DATA_URL.length), 'base64'))
  const glyphAt = (line: number, column: number): string =>
    range(7)
      .map((row) => range(5).map((dot) => (data[pixelAt(line, column, row, dot) * 4] ? 0 : 1)))
      .map((dots) => Number.parseInt(dots.join(''), 2).toString(32))
      .join('')
  return range(LINES).map((line) =>
    range(COLUMNS)
      .map((column) => LETTERS.get(glyphAt(line, column)) ?? ' ')
      .join('')
      .trim(),
  )
}
