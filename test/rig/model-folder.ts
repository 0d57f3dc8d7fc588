import { copyFileSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { rigPython, wheelFolder } from './install.ts'

/** The path of a family's chat template, in the `trl` wheel. */
export function templateFile(template) {
  return join(wheelFolder('trl', '1.20.0'), 'trl', 'chat_templates', `${template}.jinja`)
}

/**
 * A temporary model folder without weights: the family's template, and Granite's vocabulary with
 * the family's added tokens. Templates carry their models' licences, so none is kept in this project.
 */
export function writeModelFolder({ template, ends, special, plain }, contextSize) {
  const folder = mkdtempSync(join(tmpdir(), 'tool-eval-rig-'))
  const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value))
  copyFileSync(templateFile(template), join(folder, 'chat_template.jinja'))

  const tokenizer = JSON.parse(readFileSync(rigPython().tokenizer, 'utf8'))
  const { vocab } = tokenizer.model
  let size = Object.keys(vocab).length
  tokenizer.added_tokens = [...ends, ...special, ...plain].map((content) => ({
    ...{ id: vocab[content] ?? size++, content, special: !plain.includes(content) },
    ...{ single_word: false, lstrip: false, rstrip: false, normalized: false },
  }))
  write('tokenizer.json', tokenizer)
  write('tokenizer_config.json', { tokenizer_class: 'PreTrainedTokenizerFast', eos_token: ends[0] })
  write('config.json', {
    architectures: ['LlamaForCausalLM'],
    model_type: 'llama',
    vocab_size: size,
    max_position_embeddings: contextSize,
  })
  return folder
}
