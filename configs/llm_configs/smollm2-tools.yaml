# The same model, moving by tool calls in one conversation. It is too small to call a tool unless the server makes it.
extends: smollm2
tools: true
conversation: true
structured_output: true
extra_body:
  tool_choice: required
  parallel_tool_calls: false
  # Favour the tokens that open a call and end its explanation.
  logit_bias: [['<', 3], ['.",', 6]]
