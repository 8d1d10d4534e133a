"""Trains a language model on graded Dominion decisions with TRL's GRPO. `make train-trl` sets it up and runs it.

By default the task is cut down to what a CPU and a tiny model can manage: the model sees only the form, and its reply
is begun for it. With a GPU, try `--full --model Qwen/Qwen3-1.7B --steps 500`.
"""

import argparse
from statistics import fmean

import torch
from datasets import Dataset
from transformers import AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer

import octathlon
from octathlon import training

SHORT_PROMPT = "[system]\nYou are playing {{title}}.\n[user]\n{{form}}\n"
OPENING = '{"explanation": "This is best.", "move": '
"""A tiny model hardly ever writes a valid reply by itself, and a group of equal rewards teaches it nothing."""
TOKENS_AFTER_OPENING = 3
GROUP = 4
DECISIONS_PER_STEP = 2
TEST_REPLIES = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--learning-rate", type=float, default=1e-5)
    parser.add_argument("--full", action="store_true", help="the evaluation's own prompt, and whole replies")
    parser.add_argument("--max-tokens", type=int, default=1024, help="for a whole reply")
    parser.add_argument("--test-decisions", type=int, default=32)
    parser.add_argument("--output", default="output/grpo")
    args = parser.parse_args()

    agent = {} if args.full else {"prompt": SHORT_PROMPT}
    env = octathlon.chat_env("dominion", reward="grade", agent=agent, seat="any", fold_trivial=True, max_turns=12)
    tokenizer = AutoTokenizer.from_pretrained(args.model)

    def decisions(count: int, seed: int) -> Dataset:
        rows = list(training.dataset(env, count, seed=seed))
        for row in () if args.full else rows:
            row["prompt"] = tokenizer.apply_chat_template(row["prompt"], tokenize=False, add_generation_prompt=True)
            row["prompt"] += OPENING
        return Dataset.from_list(rows)

    def grade(completions, log_metric, **columns) -> list[float]:
        if args.full:
            rewards = training.reward(completions, max_tokens=args.max_tokens, **columns)
        else:
            rewards = training.reward([OPENING + text for text in completions], **columns)
        log_metric("valid", fmean(reward > -1 for reward in rewards))
        return rewards

    has_gpu = torch.cuda.is_available()
    config = GRPOConfig(
        output_dir=args.output,
        max_steps=args.steps,
        learning_rate=args.learning_rate,
        max_completion_length=args.max_tokens if args.full else TOKENS_AFTER_OPENING,
        num_generations=GROUP,
        per_device_train_batch_size=GROUP * DECISIONS_PER_STEP,
        num_generations_eval=TEST_REPLIES,
        per_device_eval_batch_size=TEST_REPLIES,
        use_cpu=not has_gpu,
        bf16=has_gpu,
        activation_checkpointing=has_gpu,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
    )
    trainer = GRPOTrainer(
        model=args.model,
        args=config,
        reward_funcs=grade,
        train_dataset=decisions(args.steps * DECISIONS_PER_STEP, seed=0),
        eval_dataset=decisions(args.test_decisions, seed=1),
    )

    def tested() -> str:
        set_seed(0)
        trainer.evaluate()
        found = trainer.state.log_history[-1]
        return f"mean reward {found['eval_reward']:.3f}, with {found['eval_valid']:.0%} of the replies valid"

    before = tested()
    trainer.train()
    after = tested()
    trainer.save_model()
    print(f"On {args.test_decisions} decisions of other matches\n  before: {before}\n  after:  {after}")
    print(f"The model is in {args.output}.")


if __name__ == "__main__":
    main()
