"""Let a message name its metrics as its task does, such as IoU for the Jaccard index."""

from typing import Any, TypeVar

from reportgen.copying import replace
from reportgen.message import Message
from reportgen.task import Task

M = TypeVar("M", bound=Message)


def in_task(said: M, task: Task) -> M:
    if task is not Task.MASKS:
        return said

    def within(value: Any) -> Any:
        if isinstance(value, list):
            return [within(each) for each in value]
        return in_task(value, task) if isinstance(value, Message) else value

    params = {name: within(value) for name, value in said.params.items()}
    return replace(said, params=params | ({"task": task.value} if "metric" in params else {}))
