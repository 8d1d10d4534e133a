# Kept for the tasks that name it. OpenAI retired this model on 11 December 2026; gpt-6.2-sol-low is a current one.
provider: openai-responses
model_name: gpt-5
reasoning_effort: low
max_tokens: 16000
