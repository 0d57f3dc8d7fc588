import { readdirSync, rmSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { condaCreate, exec, installOnce, pipDownload } from '../live/provision.ts'

/** What vLLM's API server imports. Its wheel would also bring gigabytes of CUDA. */
const PACKAGES = `aiohttp anthropic apache-tvm-ffi blake3 cachetools cbor2 cloudpickle diskcache
  einops fastapi<0.137 gguf ijson jsonschema lark llguidance<1.8 lm-format-enforcer loguru
  mcp mistral_common model-hosting-container-standards msgspec openai orjson oss-harmony
  partial-json-parser pillow prometheus-fastapi-instrumentator protobuf psutil py-cpuinfo
  pybase64 python-json-logger python-multipart pyzmq regex requests sentencepiece
  setproctitle tiktoken transformers<5.26 uvicorn uvloop watchfiles`

const SAVE_TOKENIZER = `import sys, huggingface_hub
huggingface_hub.hf_hub_download("ibm-granite/granite-4.0-350m", "tokenizer.json", local_dir=sys.argv[1])`

/** A Python with PyTorch for the CPU, and a real tokenizer's file. */
export function rigPython() {
  const bin = installOnce('rig-python', (prefix) => {
    condaCreate(prefix, ['python=3.12', 'pytorch-cpu=2.13', 'uv'])
    const python = join(prefix, 'bin', 'python')
    const install = (...args) =>
      exec(join(prefix, 'bin', 'uv'), ['pip', 'install', '-p', python, ...args])
    install(...PACKAGES.split(/\s+/))
    install('--no-deps', 'xgrammar==0.2.9', 'compressed-tensors==0.20.1')
    exec(python, ['-c', SAVE_TOKENIZER, prefix])
  })
  return { python: join(bin, 'python'), tokenizer: join(dirname(bin), 'tokenizer.json') }
}

const UNPACK = `import sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
wheel.extractall(sys.argv[2], [name for name in wheel.namelist() if not name.endswith((".so", ".cubin"))])`

/** The folder of an unpacked wheel from PyPI, without its compiled parts. */
export function wheelFolder(name, version) {
  const bin = installOnce(`${name}-${version}`, (prefix) => {
    pipDownload(prefix, '--only-binary', ':all:', `${name}==${version}`)
    const wheel = join(
      prefix,
      readdirSync(prefix).find((file) => file.endsWith('.whl')),
    )
    exec('python3', ['-c', UNPACK, wheel, prefix])
    rmSync(wheel)
  })
  return dirname(bin)
}

/** The import path of SGLang: its wheel, and what it needs beyond vLLM's packages. */
export function sglangPath(version) {
  const extras = installOnce('sglang-packages', (prefix) => {
    const { python } = rigPython()
    const options = ['-p', python, '--target', prefix, '--no-deps']
    const packages = ['meteorjson<4', 'triton', 'xxhash', 'zstandard']
    exec(join(dirname(python), 'uv'), ['pip', 'install', ...options, ...packages])
  })
  return [wheelFolder('sglang', version), dirname(extras)].join(delimiter)
}
