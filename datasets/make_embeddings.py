"""Turn each of lesson 09's notes into a sentence embedding, and write datasets/notes_embeddings.parquet.

pip install torch transformers
python datasets/make_embeddings.py
"""

import pandas as pd
import torch
import transformers

from helpers.requests import load_notes
from helpers.setting import DATASETS

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@torch.no_grad()
def embed(texts: pd.Series) -> pd.DataFrame:
    """The mean of each text's token vectors, scaled to length 1, as the model's card prescribes."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModel.from_pretrained(MODEL)
    means = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in texts]
    vectors = torch.nn.functional.normalize(torch.stack(means))
    return pd.DataFrame(vectors.numpy(), index=texts.index).add_prefix("e")


if __name__ == "__main__":
    embed(load_notes()["text"]).to_parquet(DATASETS / "notes_embeddings.parquet", compression="zstd")
