import re

import pytest

from engine.phases.branch import explore
from tests.fakes import Script, brief, desk, passage, question

UPKEEP = "One of the disadvantages of Kafka is its upkeep."
FIGURE = "The performance of Kafka is 900 batches a second."
NEUTRAL = "Kafka was named after a writer."
SHELF = (
    passage(f"{NEUTRAL} {FIGURE} {UPKEEP}"),
    passage("One of the advantages of Kafka is replay.", 2),
    passage("One of the advantages of RabbitMQ is routing.", 3),
)


def explored(llm):
    goal = "Kafka vs RabbitMQ"
    return explore(desk(llm, *SHELF), question(goal), brief(goal, "Kafka", "RabbitMQ"))


def test_a_fact_that_the_model_places_in_neither_column_is_in_neither():
    def draft(prompt):
        if found := re.search(rf'key="(P\d)".*\n{NEUTRAL}', prompt):
            return {
                found[1]: [FIGURE] if "is the performance" in prompt else [NEUTRAL, FIGURE, UPKEEP]
            }
        return None

    branches = {one.approach: one for one in explored(Script(draft=draft)).branches}
    assert [claim.text for claim in branches["Kafka"].cons] == [UPKEEP]
    assert [claim.text for claim in branches["Kafka"].figures] == [FIGURE]


@pytest.mark.parametrize(
    ("finding", "is_kept"), [({"against": []}, True), ({"against": ["F1"]}, False), ("?", False)]
)
def test_a_hybrid_stands_only_if_no_fact_is_found_against_it(finding, is_kept):
    text = "Use Kafka for routing and RabbitMQ for replay."
    llm = Script(hybrid={"hybrid": text, "rests_on": ["F1", "F2"]}, reversal=finding)
    assert explored(llm).hybrid == text * is_kept
