import { existsSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { messageOf, UsageError } from '../../src/errors.ts'
import { quote } from '../../src/text/format.ts'
import type { Row } from '../graded/rows.ts'

/** By their first bytes, in hexadecimal, since a file's name may lie. */
const TYPES = {
  png: /^89504e47/,
  jpeg: /^ffd8ff/,
  gif: /^47494638/,
  webp: /^52494646.{8}57454250/,
  bmp: /^424d/,
  tiff: /^(49492a00|4d4d002a)/,
}

export function toDataUrl(bytes: Buffer, where: string): string {
  const start = bytes.toString('hex', 0, 12)
  const type = Object.entries(TYPES).find(([, pattern]) => pattern.test(start))?.[0]
  if (type) return `data:image/${type};base64,${bytes.toString('base64')}`
  throw new UsageError(`${where} is not an image. Give one of ${Object.keys(TYPES).join(', ')}.`)
}

/** A relative path starts from the dataset's folder, or else from the project's, as vLLM's does. */
export function readImage(name: string, { path, where }: Row, root: string): string {
  if (name.startsWith('data:image/')) return name
  if (/^https?:/i.test(name)) {
    throw new UsageError(`${where}: ${quote(name)} is not local. Download it, and give its path.`)
  }
  let bytes: Buffer
  try {
    const file = name.startsWith('file:') ? fileURLToPath(name) : name
    const [beside, ...others] = [file, file.replaceAll('\\', '/')].flatMap((spelling) => [
      resolve(dirname(path), spelling),
      resolve(root, spelling),
    ])
    bytes = readFileSync([beside ?? file, ...others].find(existsSync) ?? beside ?? file)
  } catch (error) {
    throw new UsageError(`${where}: cannot read an image (${messageOf(error)}). Check its path.`)
  }
  return toDataUrl(bytes, `${where}: ${quote(name)}`)
}
