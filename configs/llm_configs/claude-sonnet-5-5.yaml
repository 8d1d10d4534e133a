# Needs ANTHROPIC_API_KEY.
provider: anthropic
model_name: claude-sonnet-5-5
reasoning_effort: medium
max_tokens: 16000
