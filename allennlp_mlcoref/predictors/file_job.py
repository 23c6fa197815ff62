"""The loop behind `allennlp predict`: batched, in UTF-8, and with an output that is whole."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast

from allennlp.common.file_utils import open_compressed

from allennlp_mlcoref.corpora import jsonl
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import replacing
from allennlp_mlcoref.jobs.inputs import json_lines
lazy from allennlp_mlcoref.predictors.predictor import CorefPredictor
lazy from allennlp_mlcoref.predictors.requests import Request


class FileJob:
    """Takes the arguments of stock's _PredictManager."""

    def __init__(
        self,
        predictor: CorefPredictor,
        input_file: str,
        output_file: str | None,
        batch_size: int,
        print_to_console: bool,
        has_dataset_reader: bool,
        multitask_head: Any = None,
    ) -> None:
        self.predictor, self.input_file, self.output_file = predictor, input_file, output_file
        self.print_to_console, self.has_dataset_reader = print_to_console, has_dataset_reader
        # 1 is stock's default. It stays for stdin, whose writer may wait for each answer.
        self.batch_size = batch_size if batch_size > 1 or input_file == "-" else None
        both_exist = output_file and os.path.isfile(output_file) and os.path.isfile(input_file)
        if both_exist and os.path.samefile(input_file, str(output_file)):
            raise InputError(f"{output_file} is also the input; choose another name")

    def run(self) -> None:
        with ExitStack() as stack:
            output = None
            if self.output_file:
                scratch = stack.enter_context(replacing(Path(self.output_file)))
                output = stack.enter_context(scratch.open("w", encoding="utf-8", newline="\n"))
            for result in self.predictor.stream_json(self._requests(stack), self.batch_size):
                line = self.predictor.dump_line(result)
                if output:
                    output.write(line)
                if self.print_to_console:
                    sys.stdout.buffer.write(f"prediction:  {line}".encode())
                    sys.stdout.flush()

    def _requests(self, stack: ExitStack) -> Iterator[Request]:
        if self.has_dataset_reader:
            instances = self.predictor._dataset_reader.read(self.input_file)
            return map(self.predictor.request_for, instances)
        if self.input_file == "-":
            return self._parsed(sys.stdin.buffer)
        try:
            file = open_compressed(self.input_file, "rb", encoding=None)
        except OSError:
            raise InputError.at(self.input_file, None, "cannot open this file") from None
        return self._parsed(stack.enter_context(file))

    def _parsed(self, lines: Iterable[bytes]) -> Iterator[Request]:
        for source, _, content in json_lines(self.input_file, lines):
            if isinstance(content, InputError):
                raise content
            try:
                yield self.predictor.requests.from_record(cast(jsonl.Record, content))
            except InputError as error:
                raise InputError.at(source, None, error) from None
