import { expect, it } from 'vitest'
import { toolsFor } from '../../../suites/coding/tools.ts'
import { Workspace } from '../../../suites/coding/world/workspace.ts'

function open() {
  const workspace = new Workspace({
    'a.ini': '[a]\r\nx=1\r\n',
    'src/b.js': 'load(1)\nloads(2)\nend\n',
    'src/c/d.js': 'load(3)\n',
  })
  return Object.fromEntries(toolsFor(workspace).map((tool) => [tool.name, tool.run]))
}

it.each([
  ['grep -rn "load(" src', 'src/b.js:1:load(1)\nsrc/c/d.js:1:load(3)\n'],
  ["grep -rlw 'load\\|x' . --include=*.js", './src/b.js\n./src/c/d.js\n'],
  ["grep -A1 -E 'loads\\([[:digit:]]+' /repo/src/b.js", 'loads(2)\nend\n'],
  ["rg -l load -g '!c'", 'src/b.js\n'],
  ['git grep -c end src/b.js', '1\n'],
  ['grep -q nothing a.ini || echo none', 'none\n'],
  ['cat missing 2>/dev/null && echo found', '(exit code 1)'],
  ['cd src && ls -la; pwd', 'b.js\nc/\n/repo/src\n'],
  ["find . -type f -name '*.js' -not -path '*/c/*'", './src/b.js\n'],
  ["find src -name '*.js' -exec grep -h 3 {} \\;", 'load(3)\n'],
  ['cat src/*.js | tail -n +2 | head -1', 'loads(2)\n'],
  ["sed -n '2,$p' src/b.js | wc -l", '2\n'],
  [
    "grep -rl load src | xargs sed -i 's/\\bload(\\(.\\))/get[\\1]/g'; cat src/b.js",
    'get[1]\nloads(2)\nend\n',
  ],
  ["sed -i -e '/^\\[a\\]/,+1{s/x/y/}' a.ini; cat -A a.ini", '[a]^M$\ny=1^M$\n'],
  ["sed '/^x=/a y=2\\r' a.ini", '[a]\r\nx=1\r\ny=2\r\n'],
  ['mkdir -p e && git mv src/b.js e && git status', 'On branch main\n D src/b.js\n?? e/b.js\n'],
  [
    'rm -rf src; git checkout -- src; git status',
    'On branch main\nnothing to commit, working tree clean\n',
  ],
  ["printf '%s\\n' b a b | sort | uniq -c", '1 a\n2 b\n'],
  ['echo "a \\"b\\"" >> n; git diff n', expect.stringContaining('+a "b"')],
  ['node -e "process.exit(1)"', expect.stringContaining('node: command not found')],
  ['diff src/c/d.js src/b.js', expect.stringContaining('-load(3)\n+load(1)')],
  ['sort -k2 a.ini', expect.stringContaining('the option -k2 is not available')],
  ['echo $(ls)', expect.stringContaining('cannot parse')],
  ['cat /etc/passwd', expect.stringContaining('No such file')],
])('the shell runs %s', (command, output) => {
  expect(open().shell({ command })).toEqual(output)
})

it.each([
  ['glob', { pattern: '**/*.{js,ts}' }, 'src/b.js\nsrc/c/d.js'],
  ['glob', { pattern: '*.js', path: '/repo/src' }, 'src/b.js'],
  ['glob', { pattern: 'd.js', path: '.' }, 'src/c/d.js'],
  ['grep', { pattern: 'LOAD\\b', ignore_case: true, glob: 'c/*.js' }, 'src/c/d.js:1:load(3)'],
  ['grep', { pattern: 'load(' }, 'Error: load( is not a valid regular expression.'],
  ['read', { path: 'src/b.js', offset: 2, limit: 1 }, '2|loads(2)'],
  ['read', { path: 'src' }, 'Error: src: Is a directory'],
  ['write', { path: 'a.ini', content: '' }, 'Error: Read a.ini before you change it.'],
])('%s takes %j', (name, args, result) => {
  expect(open()[name](args)).toBe(result)
})

it('edits only text that matches exactly and once', () => {
  const { read, edit } = open()
  read({ path: 'a.ini' })
  const change = (old_string) => edit({ path: 'a.ini', old_string, new_string: '$&' })
  expect(change('[a]\nx')).toBe('Error: old_string was not found in a.ini. Its lines end in CRLF.')
  expect(change('\r\n')).toMatch(/occurs 2 times/)
  change('[a]\r\nx')
  expect(read({ path: 'a.ini' })).toBe('1|$&=1\r\n(Lines end in CRLF.)')
})
