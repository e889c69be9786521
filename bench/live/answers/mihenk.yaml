# One-sentence answers from a small local model, on fictional, model-labelled cases. See docs/measurements.md.
variants:
  baseline:
    prompt: prompts/baseline.md
    model: compatible:smollm2-360M
    baseUrl: http://127.0.0.1:18360/v1
    temperature: 0
    maxTokens: 32
    seed: 1
  # Its first line differs, so the two prompts share no prefix.
  reworded:
    extends: baseline
    prompt: prompts/reworded.md
# The server has one slot.
concurrency: 1
