"""Small untrained models in the published layouts, standing for any model that an operator might name."""

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "rent", "is", "due", "notice"]


def _save(model_class, folder, **settings):
    import torch
    from transformers import BertConfig, BertTokenizer

    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    model_class(BertConfig(vocab_size=len(WORDS), max_position_embeddings=64, **shape, **settings)).save_pretrained(
        folder
    )
    vocabulary = {word: index for index, word in enumerate(WORDS)}
    BertTokenizer(vocab=vocabulary, model_max_length=64).save_pretrained(folder)
    return folder


def save_tiny_embedder(folder):
    from transformers import BertModel

    return _save(BertModel, folder)


def save_tiny_classifier(folder, labels):
    from transformers import BertForSequenceClassification

    return _save(BertForSequenceClassification, folder, id2label=dict(enumerate(labels)))
