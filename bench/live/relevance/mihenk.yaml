# Two relevance prompts on a small local model. See docs/measurements.md.
variants:
  baseline:
    prompt: prompts/baseline.md
    model: compatible:smollm2-360M
    baseUrl: http://127.0.0.1:18360/v1
    temperature: 0.3
    maxTokens: 200
    seed: 1
  # The baseline without its example answer, [1,4].
  no-example:
    extends: baseline
    prompt: prompts/no-example.md
  # No structured output either: the reply is whatever the model writes.
  plain:
    extends: no-example
    maxTokens: 60
    schema: none
# The server has one slot.
concurrency: 1
