"""A private Ollama on loopback, and the few calls that get a model into it."""

import json
import os
import shutil
import subprocess
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import home
from ..process import LOOPBACK, SetupError, is_listening, run, spawn, tail, wait_until
from . import programs, venvs

CONTEXT_TOKENS = 8192
SILENCE_SECONDS = 600
CHATML_MODELFILE = '''\
FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''
# An empty thought opens each reply, which is how SmolLM3 is told not to think. A query must be free to repeat names.
SMOLLM3_MODELFILE = '''\
FROM model.gguf
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ if eq .Role "assistant" }}<think>

</think>
{{ end }}{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
<think>

</think>
"""
PARAMETER stop <|im_end|>
PARAMETER repeat_penalty 1
'''
CONVERTER = ("gguf==0.19.0", "huggingface-hub==2.8.0")


@dataclass
class Ollama:
    program: Path
    port: int

    def variables(self) -> dict[str, str]:
        models = home.folder("ollama", "models")
        return {
            "OLLAMA_FLASH_ATTENTION": "0",  # on a processor it nearly halves the speed of writing
            **os.environ,
            "HOME": str(models.parent),  # it keeps a key pair there
            "OLLAMA_HOST": f"{LOOPBACK}:{self.port}",
            "OLLAMA_MODELS": str(models),
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": str(CONTEXT_TOKENS),
            "OLLAMA_KEEP_ALIVE": "-1",
            "OLLAMA_NOPRUNE": "1",  # so that an interrupted download resumes
        }

    def has(self, model: str) -> bool:
        try:
            self._call("show", model=model)
        except SetupError:
            return False
        return True

    def pull(self, model: str, progress: Callable[[int], None]) -> None:
        """Download from Ollama's library, reporting the percentage of the largest part."""
        largest = 0
        for event in self._events("pull", model=model):
            largest = max(largest, event.get("total", 0))
            if largest and event.get("total") == largest:
                progress(100 * event.get("completed", 0) // largest)

    def convert(self, repository: str, model: str) -> None:
        """Download a ChatML model's safetensors from Hugging Face, and quantise them."""
        weights = home.folder("ollama", "weights", model)
        patterns = ["config.json", "generation_config.json", "*token*.json", "model*.safetensors*"]
        download = f"snapshot_download({repository!r}, local_dir={str(weights)!r}, allow_patterns={patterns!r})"
        run([venvs.main_venv() / "python", "-c", f"from huggingface_hub import snapshot_download; {download}"])
        self._create(model, weights, CHATML_MODELFILE, "--quantize=q4_K_M")

    def convert_smollm3(self, repository: str, model: str, progress: Callable[[int], None]) -> None:
        weights, log = home.folder("ollama", "weights", model), home.checkout_folder("logs") / "conversion.log"
        command = [
            venvs.tool_venv(*CONVERTER) / "python",
            "-I",
            Path(__file__).with_name("smollm3.py"),
            repository,
            weights,
        ]
        with log.open("w") as file, spawn(command, stdout=subprocess.PIPE, stderr=file) as converter:  # type: ignore[arg-type]
            for line in converter.stdout or ():
                progress(int(line))
            if converter.wait():
                raise SetupError(f"{tail(log.read_text(errors='replace'))}\n\nCould not fetch {repository}.")
        self._create(model, weights, SMOLLM3_MODELFILE)

    def _create(self, model: str, weights: Path, modelfile: str, *options: str) -> None:
        (weights / "Modelfile").write_text(modelfile)
        run([self.program, "create", model, *options], cwd=weights, env=self.variables())
        shutil.rmtree(weights)
        _drop_unused_blobs()

    def load_as(self, model: str, alias: str) -> None:
        self._call("copy", source=model, destination=alias)
        self._call("generate", model=alias)

    def read(self, model: str, messages: list[dict[str, str]]) -> None:
        """Ollama keeps what it has read, so a prompt that starts with these messages is answered sooner."""
        self._call(
            "chat", model=model, messages=[*messages, {"role": "user", "content": "?"}], options={"num_predict": 1}
        )

    def _call(self, endpoint: str, **body: object) -> None:
        list(self._events(endpoint, **body))

    def _events(self, endpoint: str, **body: object) -> Iterator[dict[str, Any]]:
        request = urllib.request.Request(f"http://{LOOPBACK}:{self.port}/api/{endpoint}", json.dumps(body).encode())
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, None, SILENCE_SECONDS)
        except urllib.error.HTTPError as error:
            raise SetupError(f"Ollama: {error.read().decode(errors='replace')}") from error
        with response:
            for event in map(json.loads, response):
                if "error" in event:
                    raise SetupError(f"Ollama: {event['error']}")
                yield event


def _drop_unused_blobs() -> None:
    """A conversion leaves two unquantised copies behind, six times the model's size."""
    models = home.folder("ollama", "models")
    manifests = "".join(path.read_text() for path in models.glob("manifests/**/*") if path.is_file())
    for blob in models.glob("blobs/sha256-*"):
        if blob.name.replace("-", ":") not in manifests:
            blob.unlink()


@contextmanager
def serving(port: int) -> Iterator[Ollama]:
    ollama = Ollama(programs.require(programs.OLLAMA), port)
    log = home.checkout_folder("logs") / "ollama.log"
    with (
        log.open("w") as file,
        spawn([ollama.program, "serve"], env=ollama.variables(), stdout=file, stderr=file) as server,
    ):
        wait_until(lambda: is_listening(port), server, "Ollama", log)
        yield ollama
