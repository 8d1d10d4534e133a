# Needs OPENAI_API_KEY. Reasoning counts against max_tokens, so leave it room.
provider: openai
model_name: gpt-6-luna
max_tokens: 16000
