"""Record the chance that SmolLM3-3B gives to each desk, for lesson 09's notes.

    pip install torch "transformers>=5.27"
    python datasets/record_chances.py --out my-chances.csv

The model gets the prompt of the `notes` recording. It writes no text: the scores that it gives to the
five desks' names, as the first word of its reply, are turned into chances that add up to 1.
"""

import argparse
from pathlib import Path

import pandas as pd
import torch
import transformers
from tqdm import trange

from helpers.requests import DESKS, load_notes, load_prompt

MODEL = "HuggingFaceTB/SmolLM3-3B"
AT_ONCE = 32  # notes


def load(name: str) -> transformers.PreTrainedModel:
    """The model, computing in float32, which a CPU does fastest, but one layer at a time to halve its memory."""
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)
    for part in model.get_input_embeddings(), model.get_output_embeddings(), model.model.norm:
        part.float()

    def widen(layer: torch.nn.Module, *_: object) -> None:
        layer.float()

    def narrow(layer: torch.nn.Module, *_: object) -> None:
        layer.bfloat16()

    for layer in model.model.layers:
        layer.register_forward_pre_hook(widen)
        layer.register_forward_hook(narrow)
    return model


@torch.no_grad()
def next_token_scores(model: transformers.PreTrainedModel, prompts: list[list[int]]) -> torch.Tensor:
    """A row of scores for each prompt. The start that all the prompts share is read only once."""
    shared = next(i for i, tokens in enumerate(zip(*prompts, strict=False)) if len(set(tokens)) > 1)
    cache = model(torch.tensor([prompts[0][:shared]]), use_cache=True, logits_to_keep=1).cache
    scores = []
    for first in trange(0, len(prompts), AT_ONCE):
        # The prompts' ends go in one line. The mask lets each see the shared start and itself, and no other.
        ends = [torch.tensor(prompt[shared:]) for prompt in prompts[first : first + AT_ONCE]]
        lengths = torch.tensor([len(end) for end in ends])
        own = torch.block_diag(*(torch.ones(n, n).tril() for n in lengths))
        mask = torch.cat([torch.ones(len(own), shared), own], dim=1)
        output = model(
            torch.cat(ends)[None],
            attention_mask=mask.log()[None, None],
            position_ids=mask.sum(dim=1).long()[None] - 1,
            cache=cache,
            use_cache=True,
            logits_to_keep=lengths.cumsum(0) - 1,
        )
        scores.append(output.logits[0])
        cache.crop(-len(own))
    return torch.cat(scores)


def ask(examples: list[dict[str, str]], questions: pd.Series) -> pd.DataFrame:
    """Each desk's chance for each question, and the length of its whole prompt."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    desks = tokenizer.convert_tokens_to_ids(DESKS)  # each name is one token
    instructions, *examples = examples
    # Without this flag, the model's chat template adds today's date to the instructions.
    instructions = instructions | {"content": instructions["content"] + " /system_override"}
    prompts = [
        tokenizer.apply_chat_template(
            [instructions, *examples, {"role": "user", "content": question}],
            add_generation_prompt=True,
            enable_thinking=False,
        )["input_ids"]
        for question in questions
    ]
    chances = next_token_scores(load(MODEL), prompts)[:, desks].double().softmax(dim=1)
    return pd.DataFrame(chances.numpy(), questions.index, DESKS).assign(prompt_tokens=list(map(len, prompts)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, required=True, help="the CSV file to write")
    arguments = parser.parse_args()
    if arguments.out.exists():
        parser.error(f"{arguments.out} already exists. Choose another name.")
    arguments.out.parent.mkdir(parents=True, exist_ok=True)

    examples, texts = load_prompt("notes"), load_notes()["text"]
    unseen = texts[~texts.isin([message["content"] for message in examples])]
    ask(examples, unseen).round(6).to_csv(arguments.out, encoding="utf-8")


if __name__ == "__main__":
    main()
