"""Resolves JSON lines on a Ray cluster: python examples/ray_data.py IN.jsonl OUT_FOLDER

Every node needs this package and `pip install "ray[data]"`, and must reach both paths.
Without RAY_ADDRESS it starts a local cluster. Results come in any order, so give each line an `id`.
"""

import argparse
import json

import ray


class Resolver:
    def __init__(self, model):
        import allennlp_mlcoref

        self.predictor = allennlp_mlcoref.load(model)

    def __call__(self, batch):
        results = list(self.predictor(json.loads(line) for line in batch["text"]))
        return {
            "id": [str(result.id) for result in results],
            "resolved": [result.resolved for result in results],
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("--model", help="default: the shipped model")
    parser.add_argument("--workers", type=int, default=1, help="each takes one core")
    options = parser.parse_args()
    lines = ray.data.read_text(options.input, encoding="utf-8-sig")
    lines.map_batches(
        Resolver,
        fn_constructor_args=[options.model],
        batch_size=64,
        num_cpus=1,
        compute=ray.data.ActorPoolStrategy(size=options.workers),
    ).write_json(options.output, force_ascii=False)
