import { lstatSync, writeFileSync } from 'node:fs'
import { extname } from 'node:path'
import { messageOf, UsageError } from '../../errors.ts'
import { writeFileAtomically } from '../../files/write-file.ts'
import { didYouMean } from '../../text/nearest.ts'
import { printable } from '../../text/printable.ts'

export interface OutputOptions {
  format?: string
  output?: string
}

const OTHER_NAMES: Record<string, string> = {
  md: 'markdown',
  htm: 'html',
  xml: 'junit',
  txt: 'terminal',
  text: 'terminal',
}

/** The format that was asked for, or else the one that the output file's name implies. */
export function chooseFormat<Format extends string>(
  { format, output }: OutputOptions,
  formats: readonly Format[],
): Format {
  const typed = (format ?? (output ? extname(output).slice(1) : 'terminal')).toLowerCase()
  const found = formats.find((name) => name === typed || name === OTHER_NAMES[typed])
  if (found) return found
  const choices = formats.join(', ')
  throw new UsageError(
    format === undefined
      ? `The name ${output} does not say which format to write. Give --format with one of ${choices}.`
      : `--format cannot be ${format}. Expected one of ${choices}.${didYouMean(format, formats)}`,
  )
}

/** To the file, or else to stdout. */
export function deliver(text: string, output?: string): void {
  if (output === undefined) {
    process.stdout.write(text)
    return
  }
  try {
    // A rename would replace a link or a pipe, not write to it.
    if (lstatSync(output, { throwIfNoEntry: false })?.isFile() === false)
      writeFileSync(output, text)
    else writeFileAtomically(output, text)
  } catch (error) {
    throw new UsageError(`Cannot write ${output}: ${messageOf(error)}. Give another --output.`)
  }
  console.error(`Wrote ${printable(output)}`)
}
