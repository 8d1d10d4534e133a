# Kept for the tasks that name it. OpenAI retires this model on 14 January 2027; gpt-6-luna is a current one.
provider: openai
model_name: gpt-4o-mini
max_tokens: 2000
