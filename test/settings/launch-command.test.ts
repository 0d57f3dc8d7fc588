import { expect, it } from 'vitest'
import { applyRecipe } from '../../src/settings/recipe/apply.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'

const apply = (launch) =>
  applyRecipe(resolveSettings({ name: 'default', flags: { launch } }).settings, '.')

it.each([
  ['docker run img bash -c "vllm serve m --port 8888"', 8888],
  [
    "docker run --entrypoint sh img -lc 'pip install x && vllm serve m --port=8888; echo done'",
    8888,
  ],
  ['docker run -p 9000:8888 -p 9001:22 img bash -c "vllm serve m --port 8888"', 9000],
  ['docker run -p 9001:22 -p 9000:8000 vllm/vllm-openai m', 9000],
  ['ssh -L 8888:localhost:8888 box "vllm serve m --port 8888"', 8888],
  ['docker run --rm --gpus all img llama-server -td 4', 8080],
  ['docker run --rm $IMAGE -td 4 --port 8081', 8081],
  ['docker run --detach=false img vllm serve m', 8000],
  ['docker network create -d bridge n && docker run img vllm serve m', 8000],
])('reads %s as port %i', (launch, port) => {
  expect(apply(launch).baseUrl).toBe(`http://127.0.0.1:${port}/v1`)
})

it.each([
  'docker run --detach=true img vllm serve m',
  'docker run --gpus all --rm -e A=1 -itd img vllm serve m',
  'docker run -dp 8000:8000 img',
  'docker run $OPTIONS -d img vllm serve m',
  'docker rm -f llm; sudo podman run -d=true img vllm serve m',
  'bash -c "docker run -d img vllm serve m"',
  'docker compose up vllm -d',
])('refuses %s, which detaches', (launch) => {
  expect(() => apply(launch)).toThrow(/detaches/)
})
