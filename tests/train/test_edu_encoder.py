import numpy as np
import torch
import transformers
from review_samples import make_reviews, read_trees, write_rows

from gistree.cli import main
from gistree.runtime.model_folder import BUNDLED, ModelFolder
from gistree.treebank.edu_encoder import EduEncoder


def test_a_sentiment_model_can_carry_an_encoder_that_reads_each_edu_alone(tmp_path):
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    bert = transformers.BertModel(transformers.BertConfig(**shape, initializer_range=0.3)).eval()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(BUNDLED / "fast" / "tokenizer.json"))
    bert.save_pretrained(tmp_path / "bert")
    tokenizer.save_pretrained(tmp_path / "bert")
    reviews, model = write_rows(tmp_path / "in.jsonl", make_reviews(100)), str(tmp_path / "model")
    assert main(["train", "sentiment", reviews, "-o", model, "--encoder", str(tmp_path / "bert")]) == 0

    texts = ["The soup was cold,", "but we stayed."] * 12  # More than one run holds.
    with torch.no_grad():
        alone = [bert(torch.tensor([tokenizer.encode(text)])).last_hidden_state[0].mean(0) for text in texts]
    assert np.allclose(EduEncoder(ModelFolder.open(model, "sentiment")).encode(texts), alone, atol=0.03)

    few = write_rows(tmp_path / "few.jsonl", make_reviews(3))
    assert main(["treebank", few, "-o", str(tmp_path / "bank"), "--sentiment", model, "--scale", "1-5"]) == 0
    assert all(len(record["polarity"]) == len(record["edus"]) > 1 for record in read_trees(tmp_path / "bank"))
