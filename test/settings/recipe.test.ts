import { expect, it } from 'vitest'
import { secretsInCommand } from '../../src/settings/command-secrets.ts'
import { applyRecipe, planLaunch } from '../../src/settings/recipe/apply.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { createProject } from '../support/project.ts'

function apply(flags, recipe) {
  const { dir } = createProject(recipe ? { 'my recipe.yaml': recipe } : {}, { bare: true })
  const all = { recipe: recipe && 'my recipe.yaml', ...flags }
  const { settings } = resolveSettings({ name: 'default', flags: all })
  return { ...applyRecipe(settings, dir), command: planLaunch(settings, dir).recipe?.command }
}

const VERSION_1 = `recipe_version: "1"
name: Small
container: vllm-node
model: org/small
defaults:
  port: 8123
  host: 0.0.0.0
  window: 32K
  drafts: 3
command: |
  vllm serve org/small --served-model-name small tiny \\
    --host {host} --port {port} --max-model-len {window} \\
    --speculative-config '{{"method": "mtp", "num_speculative_tokens": {drafts}}}'
`

it('takes the port, the served name and the window from a version 1 recipe', () => {
  expect(apply({}, VERSION_1)).toMatchObject({
    baseUrl: 'http://127.0.0.1:8123/v1',
    model: 'small',
    contextSize: 32_768,
    command:
      'vllm serve org/small --served-model-name small tiny --host 0.0.0.0 --port 8123 ' +
      `--max-model-len 32K --speculative-config '{"method": "mtp", "num_speculative_tokens": 3}'`,
  })
})

it('reads a recipe saved on Windows or copied from a web page like a clean one', () => {
  const clean = apply({}, VERSION_1)
  const windows = Buffer.from(`\ufeff${VERSION_1.replaceAll('\n', '\r\n')}`, 'utf16le')
  expect(apply({}, windows)).toEqual(clean)
  const pasted = ['```yaml', VERSION_1.replaceAll(' ', '\u00a0'), '```'].join('\n')
  expect(apply({}, pasted)).toEqual(clean)
})

it('fills placeholders within placeholders in version 2, and keeps nested JSON and unknown ones', () => {
  const recipe = `model: org/big
defaults: { n: 2, spec: '{"a": {"n": {n}}}' }
command: vllm serve {model} --spec '{spec}' --other {unknown} --max-model-len auto`
  expect(apply({}, recipe)).toMatchObject({
    baseUrl: 'http://127.0.0.1:8000/v1',
    model: 'org/big',
    contextSize: undefined,
    command: `vllm serve org/big --spec '{"a": {"n": 2}}' --other {unknown} --max-model-len auto`,
  })
})

it('reads a recipe with no command from its defaults, but cannot launch it', () => {
  const recipe = 'model: org/big\nruntime: sglang\ndefaults:\n  max_model_len: 4096'
  expect(apply({}, recipe)).toMatchObject({
    baseUrl: 'http://127.0.0.1:30000/v1',
    contextSize: 4096,
  })
  expect(() => apply({ launch: 'recipe' }, recipe)).toThrow('has no command')
})

it("lets settings beat the recipe, and sends the recipe's key to no other address", () => {
  const recipe = 'command: vllm serve big --api-key sesame123 --max-model-len 9000'
  expect(apply({}, recipe).apiKey).toBe('sesame123')
  const own = { baseUrl: 'http://127.0.0.1:9/v1', model: 'mine', contextSize: 100 }
  expect(apply(own, recipe)).toMatchObject({ ...own, apiKey: undefined })
})

it.each([
  [VERSION_1.replace(/^ +/gm, ''), 'loses its indentation'],
  ['model: big\ndefaults:\nport: 8001', 'loses its indentation'],
  ['recipe_version: 3\nmodel: big', 'only versions 1 and 2'],
  ['- a list', 'should be YAML with keys'],
  ['name: empty', 'neither a "model" nor a "command"'],
  ['defaults: { a: "{b}", b: "{a}" }\ncommand: run {a}', 'defined by itself'],
  ['command: vllm serve big --port {port}', 'which gives {port}'],
])('says what is wrong with the recipe %j', (recipe, message) => {
  expect(() => apply({}, recipe)).toThrow(message)
})

it.each([
  ['llama-server -m a.gguf', '127.0.0.1:8080'],
  ['python -m sglang.launch_server --port=3001 --host ::', '127.0.0.1:3001'],
  ['vllm serve big --host ::1', '[::1]:8000'],
  ['docker run --rm -p 9090:9090 -p 127.0.0.2:9000:8001 image --port 8001', '127.0.0.2:9000'],
])('finds the address of %s', (launch, address) => {
  expect(apply({ launch }).baseUrl).toBe(`http://${address}/v1`)
})

it('refuses a launch that it could not reach or could not stop', () => {
  expect(() => apply({ launch: './serve.sh' })).toThrow('Give its address with --base-url')
  expect(() => apply({ launch: 'sudo docker run -itd -p 80:80 image' })).toThrow('Drop -d')
})

it('finds the secrets in a command, and leaves the rest', () => {
  const command = `A_PASSWORD=one docker run -e HF_TOKEN=two -e B_TOKEN=$B --env=X_API_KEY=three \\
    image sh -c 'vllm serve https://me:four@host/m --api-key five six --hf-token="seven"' \\
    --max-num-batched-tokens 8192 --tokenizer mine --api-key-file keys.txt`
  expect(new Set(secretsInCommand(command, { MY_SECRET: 'eight', PORT: '80' }))).toEqual(
    new Set('one two three four five six seven eight'.split(' ')),
  )
})
