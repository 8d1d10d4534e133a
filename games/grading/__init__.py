"""What a game offers so that its moves can be graded. `agent_eval.grading` does the grading."""
