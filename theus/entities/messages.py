"""Link each place that queues a task or sends a message to the code that handles it.

Invariant: this makes edges and no entity. A `family` keeps one framework's names from another's.
"""

from collections import defaultdict

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile, FactIndex, Found
from theus.entities.facts import HOLE, AllocationSite, EntityFact, Text
from theus.model.graph import INFERRED

_BELOW = "<"


class Consumer(EntityFact):
    """`handler` gets what is sent as `message`, a class or a function, or to one of `names`.

    With a `job`, it gets only those of that name.
    """

    family: str
    handler: int
    message: int = 0
    names: tuple[Text, ...] = ()
    job: Text = ()
    # A queue whose name it takes.
    queue: int = 0


class Queue(AllocationSite):
    family: str
    name: Text


class Dispatch(EntityFact):
    """Sends `message`, or to `name`, or to the name of `queue`. It runs `runs` in any case."""

    family: str
    message: int = 0
    name: Text = ()
    job: Text = ()
    queue: int = 0
    runs: int = 0


def link(facts: FactIndex, graph: EntityGraph) -> None:
    consumers: dict[tuple[str, str], list[Found[Consumer]]] = defaultdict(list)
    for found in facts.each(Consumer):
        file, fact = found
        keys = [file[fact.message].location, *_names(facts, file, fact.names, fact.queue)]
        keys += (_BELOW + base for base in file[fact.message].bases)
        for key in filter(None, keys):
            consumers[fact.family, key].append(found)
    for file, sent in facts.each(Dispatch):
        message, job = file[sent.message], file.text(sent.job)
        keys = [message.location, *message.bases, *_names(facts, file, (sent.name,), sent.queue)]
        # What is sent as a base type may be any of those below it.
        keys.append(_BELOW + message.location)
        targets = [file[sent.runs].node]
        for home, consumer in (
            each for key in keys for each in consumers.get((sent.family, key), ())
        ):
            wanted = home.text(consumer.job)
            is_meant = wanted == job or not wanted or HOLE in wanted + job
            if is_meant and (file.is_test or not home.is_test):
                handler = home[consumer.handler]
                targets += [handler.node] if handler.node else _reached(home, consumer)
        for target in filter(None, targets):
            graph.use(file, sent.at, target, "call", INFERRED)


def _names(facts: FactIndex, file: FactFile, written: tuple[Text, ...], queue: int) -> list[str]:
    texts = [(file, each) for each in written]
    texts += ((home, each.name) for home, each in facts.objects(Queue, file[queue]))
    return [name for home, text in texts if (name := _name(home, text))]


def _name(file: FactFile, text: Text) -> str:
    """A constant whose value is not known is still the same constant in every file."""
    if HOLE not in (name := file.text(text)):
        return name
    return file[text[0]].location if len(text) == 1 and isinstance(text[0], int) else ""


def _reached(file: FactFile, consumer: Consumer) -> list[str]:
    """For a handler without a symbol: what it calls, or else the code around it."""
    reaches = file[consumer.handler].reaches
    return [each.target for each in reaches if each.kind == "call"] or [file.node(consumer.at)]
