"""How a model's answers become revisions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from garden_tui.errors import Refusal
from garden_tui.learning import ranking
from garden_tui.learning.insight import Insight, Revision
from garden_tui.learning.material import Material
from garden_tui.text.wording import one_line


@dataclass
class Advice:
    """The adviser is heard once on each key, so that it cannot keep the loop from settling."""

    heard: set[str] = field(default_factory=set)
    failures: list[str] = field(default_factory=list)
    rounds: int = 0

    def hear(self, insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
        if material.adviser is None or self.failures:
            return
        self.rounds += 1
        current = {insight.key: insight for insight in insights}
        shown = [insight.delta() for insight in ranking.ranked(insights, material)]
        try:
            answers = list(material.adviser(self.rounds, shown))
        except Refusal as failure:
            self.failures.append(str(failure))
            return
        for answer in answers:
            if answer.key in self.heard:
                continue
            self.heard.add(answer.key)
            text, why = one_line(answer.text), one_line(answer.why)
            if (old := current.get(answer.key)) is None:
                yield Revision((), (Insight.of(answer),), "suggested by the model")
            elif old.kind == "add" and (text, why) != (old.text, old.why):
                new = replace(old, text=text, why=why or old.why, is_reworded=True)
                yield Revision((old,), (new,), "reworded by the model")
