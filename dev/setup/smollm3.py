"""Turns SmolLM3's published weights into a 4-bit GGUF file, since Ollama cannot import that architecture itself.

Runs in an environment of its own: ``python smollm3.py REPOSITORY FOLDER``. It prints a percentage on each line.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy
from gguf.utility import SafetensorsLocal
from huggingface_hub import hf_hub_download

ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3
SMALL_FILES = ("config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json")
INDEX = "model.safetensors.index.json"


def convert(repository: str, folder: Path) -> Iterator[int]:
    def fetch(name: str) -> Path:
        return Path(hf_hub_download(repository, name, local_dir=folder))

    for name in SMALL_FILES:
        fetch(name)
    config = json.loads((folder / "config.json").read_text())
    homes = json.loads(fetch(INDEX).read_text())["weight_map"]
    writer = gguf.GGUFWriter(folder / "model.gguf", gguf.MODEL_ARCH_NAMES[ARCHITECTURE], use_temp_file=True)
    _describe(writer, config)
    _add_vocabulary(writer, folder)
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    parts = sorted(set(homes.values()))
    for number, part in enumerate(parts):
        with SafetensorsLocal(fetch(part)) as tensors:
            for done, (name, tensor) in enumerate(tensors.items(), 1):
                weights = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType.BF16).reshape(tensor.shape)
                kind = _precision(name, weights)
                packed = gguf.quantize(_rotary_order(name, weights, config), kind)
                writer.add_tensor(str(names.get_name(name, (".weight",))), packed, raw_dtype=kind)
                yield int(100 * (number + done / len(tensors)) / len(parts))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe(writer: gguf.GGUFWriter, config: dict) -> None:
    settings = {
        "num_hidden_layers": writer.add_block_count,
        "max_position_embeddings": writer.add_context_length,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rope_theta": writer.add_rope_freq_base,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "vocab_size": writer.add_vocab_size,
    }
    for key, add in settings.items():
        add(config[key])
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    texts = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    kinds = [gguf.TokenType.NORMAL] * len(texts)
    for token in sorted(tokenizer["added_tokens"], key=lambda token: token["id"]):
        texts.append(token["content"])
        kinds.append(gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")  # llama.cpp's name for this way of splitting text
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(folder, load_merges=True)
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)


def _precision(name: str, weights: numpy.ndarray) -> gguf.GGMLQuantizationType:
    if weights.ndim == 1:
        return gguf.GGMLQuantizationType.F32
    # The embeddings are the output layer too, where rounding costs most.
    if "embed_tokens" in name:
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType.Q4_0


def _rotary_order(name: str, weights: numpy.ndarray, config: dict) -> numpy.ndarray:
    """Transformers pairs each row of a head with the one half a head further; llama.cpp pairs neighbours."""
    if not name.endswith(("q_proj.weight", "k_proj.weight")):
        return weights
    rows = numpy.arange(len(weights)).reshape(-1, 2, _head_size(config) // 2)
    return weights[rows.transpose(0, 2, 1).ravel()]


def _head_size(config: dict) -> int:
    return config["hidden_size"] // config["num_attention_heads"]


if __name__ == "__main__":
    for percent in convert(sys.argv[1], Path(sys.argv[2])):
        print(percent, flush=True)
