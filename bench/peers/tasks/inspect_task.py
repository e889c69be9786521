import json

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import generate


@scorer(metrics={"falseAccepts": [mean()], "misses": [mean()]})
def errors():
    async def score(state, target):
        accepted = set(json.loads(state.output.completion)["accept"])
        labels = list(enumerate(target.text, start=1))
        return Score(
            value={
                "falseAccepts": sum(label == "r" and n in accepted for n, label in labels),
                "misses": sum(label == "a" and n not in accepted for n, label in labels),
            }
        )

    return score


@task
def job():
    with open("job.json", encoding="utf-8") as file:
        data = json.load(file)
    samples = [
        Sample(
            input=f"{data['rules']}Term: {case['query']}\n\nProducts:\n{case['products']}",
            target=case["labels"],
        )
        for case in data["cases"]
    ]
    return Task(dataset=samples, solver=generate(), scorer=errors())
