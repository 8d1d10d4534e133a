# Needs OPENAI_API_KEY.
provider: openai-responses
model_name: gpt-6.2-sol
reasoning_effort: low
max_tokens: 16000
