# Needs GEMINI_API_KEY.
provider: gemini
model_name: gemini-3.8-flash
max_tokens: 16000
