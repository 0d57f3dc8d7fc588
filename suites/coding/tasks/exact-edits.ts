import { asJson } from '../end-state.ts'
import type { CodingTask, DrawnTask } from '../task.ts'
import { camel, constant, hexOf, listOf, namesOf, snake } from '../world/names.ts'
import { joinLines } from '../world/workspace.ts'

/** A job on one file. `render` gives its lines before the change and after it. */
export function oneFile(
  path: string,
  render: (isAfter: boolean) => string[],
): Pick<DrawnTask, 'files' | 'after'> {
  return { files: { [path]: joinLines(render(false)) }, after: { [path]: joinLines(render(true)) } }
}

const bullets = (lines: string[]): string => lines.map((line) => `\n- ${line}`).join('')

const literalOf = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`

/** Any kind of quotes will do, and so will an escape that was not needed. */
function withOneQuoteStyle(text: string): string {
  return text.replace(/(?<=: )(['"`])((?:\\.|(?!\1)[^\\\n])*)\1(?=,?$)/gm, (whole, mark, body) =>
    /\\[^\\'"`$]/.test(body.replaceAll('\\\\', '')) || (mark === '`' && /(?<!\\)\$\{/.test(body))
      ? whole
      : literalOf(body.replace(/\\(.)/g, '$1')),
  )
}

const MARKUP = [
  (name: string, id: string) =>
    `<tool_call>{"name": "${name}", "arguments": {"id": "${id}"}}</tool_call>`,
  (name: string, id: string) => `[TOOL_CALLS]${name}[ARGS]{"id": "${id}"}`,
  (name: string, id: string) => `<function=${name}>{"id": "${id}"}</function>`,
]

const PHRASES = [
  'Größe\u00a0überschritten',
  '配送が遅れています。',
  'Доставка «задержана»',
  'cafe\u0301 d’été',
  '👩\u200d🔧 réparé\u202f!',
  'تأخر الشحن',
  '𝒜 ≠ 𝔸 — 🇳🇴',
]

export const EXACT_EDITS: CodingTask[] = [
  {
    id: 'edit-tabs',
    title: 'adds lines to a Makefile, with their tabs',
    draw(random, by) {
      const names = namesOf(random, by(4, 10, 25, 60, 140))
      const chosen = random.sample(names, by(1, 2, 4, 10, 30))
      return {
        user: `In the Makefile, the recipe of ${listOf(chosen)} must also run \`$(SIGN) "dist/$@.tar"\`, directly after the tar command.`,
        ...oneFile('Makefile', (isAfter) => [
          'SIGN := ./bin/sign',
          ...names.flatMap((name) => [
            '',
            `${name}: deps`,
            '\t@mkdir -p dist',
            '\ttar -cf "dist/$@.tar" "services/$@"',
            ...(isAfter && chosen.includes(name) ? ['\t$(SIGN) "dist/$@.tar"'] : []),
            "\t@printf '%s\\tbuilt\\n' $@",
          ]),
        ]),
      }
    },
  },
  {
    id: 'edit-quotes',
    title: 'puts text with every kind of quote into string literals',
    draw(random, by) {
      const names = namesOf(random, by(4, 10, 25, 50, 100))
      const parts = [
        'can\'t open "%s"',
        'run `fix --all`',
        "it's in C:\\temp\\new",
        'say "don\'t"',
        "use '\\\"' here",
        'costs $5 & "more"',
      ]
      const phrase = (): string =>
        `${random.sample(parts, by(1, 2, 3, 4, 6)).join(', ')} (E${random.int(100, 999)})`
      const texts = new Map(names.map((name) => [name, phrase()]))
      const changed = new Map(
        random.sample(names, by(1, 2, 4, 8, 20)).map((name) => [name, phrase()]),
      )
      return {
        user: `Change these entries of src/messages.js, so that users see exactly the text after the arrow:${bullets([...changed].map(([name, text]) => `${camel(name)} -> ${text}`))}`,
        ...oneFile('src/messages.js', (isAfter) => [
          'export const messages = {',
          ...[...texts].map(
            ([name, text]) =>
              `  ${camel(name)}: ${literalOf((isAfter && changed.get(name)) || text)},`,
          ),
          '}',
        ]),
        normalise: withOneQuoteStyle,
      }
    },
  },
  {
    id: 'edit-backslashes',
    title: 'puts regular expressions into a JSON file',
    draw(random, by) {
      const names = namesOf(random, by(4, 10, 25, 50, 100))
      const parts = ['\\d{2}', '\\\\', '\\.', '\\s+', '[^"\\\\]', '\\\\n', '\\b', '\\t', '\\\\\\\\']
      const pattern = (): string =>
        `^${hexOf(random, 3)}${random.sample(parts, by(2, 3, 5, 7, 9)).join('')}$`
      const before = Object.fromEntries(names.map((name) => [name, pattern()]))
      const changed = random.sample(names, by(1, 2, 4, 8, 20)).map((name) => [name, pattern()])
      return {
        user: `config/patterns.json holds the sources of regular expressions. Once it is parsed, these entries must be exactly:${bullets(changed.map(([name, source]) => `${name}: ${source}`))}`,
        ...oneFile('config/patterns.json', (isAfter) => [
          JSON.stringify({ ...before, ...Object.fromEntries(isAfter ? changed : []) }, null, 2),
        ]),
        normalise: asJson,
      }
    },
  },
  {
    id: 'edit-crlf',
    title: 'adds lines to a file whose lines end in CRLF',
    draw(random, by) {
      const names = namesOf(random, by(3, 8, 20, 50, 120))
      const chosen = random.sample(names, by(1, 2, 4, 10, 25))
      const line = `RestartDelay=${random.int(20, 90)}`
      return {
        user: `In windows/services.ini, add the line ${line} directly below Restart=always for ${listOf(chosen)}.`,
        ...oneFile('windows/services.ini', (isAfter) =>
          names
            .flatMap((name) => [
              `[${name}]`,
              'Restart=always',
              ...(isAfter && chosen.includes(name) ? [line] : []),
              `Path=C:\\Harbour\\${snake(name)}\\run.exe`,
            ])
            .map((text) => `${text}\r`),
        ),
      }
    },
  },
  {
    id: 'edit-markup',
    title: 'copies lines that look like tool calls',
    draw(random, by) {
      const names = namesOf(random, by(3, 9, 21, 45, 90))
      const samples = names.map((name, at) => ({
        name,
        text: MARKUP[at % MARKUP.length]?.(snake(name), hexOf(random)),
      }))
      const chosen = names.slice(0, by(1, 3, 6, 12, 24))
      const shuffled = random.shuffle(samples)
      return {
        user: `In test/samples.txt, give ${listOf(chosen)} a line "echoed: …" directly below the raw line, with the same text as that has after "raw: ".`,
        ...oneFile('test/samples.txt', (isAfter) =>
          shuffled.flatMap(({ name, text }) => [
            `# ${name}`,
            `raw: ${text}`,
            ...(isAfter && chosen.includes(name) ? [`echoed: ${text}`] : []),
            'calls: one',
          ]),
        ),
      }
    },
  },
  {
    id: 'edit-unicode',
    title: 'copies text in many scripts, character for character',
    draw(random, by) {
      const names = namesOf(random, by(4, 10, 24, 50, 100)).map(snake)
      const phrases = PHRASES.slice(0, by(3, 5, 7, 7, 7))
      const lines = names.map(
        (name) =>
          `${name}=${random.sample(phrases, by(1, 2, 2, 3, 4)).join(' ')} ${random.int(10, 99)}`,
      )
      const lost = random.sample(lines, by(1, 2, 4, 10, 20))
      const { files, after } = oneFile('locales/app.properties', (isAfter) =>
        lines.filter((line) => isAfter || !lost.includes(line)),
      )
      return {
        user: 'locales/app.properties has lost some entries that locales/app.properties.orig still has. Put them back where they were. Leave the .orig file as it is.',
        files: { ...files, 'locales/app.properties.orig': joinLines(lines) },
        after,
        sources: ['locales/app.properties.orig'],
      }
    },
  },
  {
    id: 'edit-repeated',
    title: 'changes only some of many identical lines',
    draw(random, by) {
      const names = namesOf(random, by(4, 12, 30, 70, 150))
      const chosen = random.sample(names, by(1, 3, 6, 15, 40))
      const others = [
        ['GET', 'true'],
        ['POST', 'true'],
        ['GET', 'false'],
        ['PUT', 'false'],
      ]
      const calls = names.map((name) => ({
        name,
        form: chosen.includes(name) ? ['POST', 'false'] : random.pick(others),
      }))
      return {
        user: 'In src/clients.js, set attempts to 1 in every function that sends a POST which is not idempotent.',
        ...oneFile('src/clients.js', (isAfter) =>
          calls.flatMap(({ name, form: [method, idempotent] }) => [
            `export function ${camel(name)}(body) {`,
            `  const options = { method: '${method}', idempotent: ${idempotent} }`,
            `  const attempts = ${isAfter && chosen.includes(name) ? 1 : 5}`,
            '  return send(body, options, attempts)',
            '}',
          ]),
        ),
      }
    },
  },
  {
    id: 'edit-conflicts',
    title: 'resolves merge conflicts by a rule',
    draw(random, by) {
      const names = namesOf(random, by(6, 15, 40, 90, 200))
      const chosen = random.sample(names, by(1, 3, 8, 20, 60))
      const entries = names.map((name) => {
        const [major, minor] = [random.int(1, 9), random.int(6, 9)]
        const line = (more: number): string =>
          `${constant(name)}=${major}.${minor + more}.${random.int(0, 30)}`
        const [low, high] = [line(0), line(random.int(1, 5))]
        return { name, high, sides: random.shuffle([low, high]) }
      })
      return {
        user: 'Resolve the merge conflicts in versions.env. In each, keep the later version.',
        ...oneFile('versions.env', (isAfter) =>
          entries.flatMap(({ name, high, sides }) =>
            isAfter || !chosen.includes(name)
              ? high
              : `<<<<<<< HEAD\n${sides.join('\n=======\n')}\n>>>>>>> release`,
          ),
        ),
      }
    },
  },
]
