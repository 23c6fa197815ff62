"""`evaluate_on_test`, on whole documents and on all of them."""

from typing import Any

from allennlp.commands.train import TrainModel

from allennlp_mlcoref.data.loader import CorefLoader


@TrainModel.register("mlcoref", constructor="from_partial_objects")
class TrainResolver(TrainModel):
    def finish(self, metrics: dict[str, Any]) -> None:
        if isinstance(loader := self.evaluation_data_loader, CorefLoader):
            # Only the first rank gets here, so it takes every shard and waits for no other.
            loader.for_evaluation()
            loader.rank, loader.ranks = 0, 1
            self.model.metrics.over_ranks = False
        super().finish(metrics)


TrainModel.default_implementation = "mlcoref"
