"""Runs `mihenk improve`, GEPA or DSPy's few-shot search on ten classes of banking77, and scores unseen messages.

Usage: python bench/improve/peers.py TEST_CSV URL FIRST_CLASS plain|mihenk|gepa|dspy   (pip install gepa dspy)
       python bench/improve/peers.py null TRIALS
"""
import csv, json, random, re, shutil, subprocess, sys, tempfile, urllib.request
from pathlib import Path

BIN = Path(__file__).parents[2] / "dist/mihenk.js"
# DSPy's search has no budget of its own: its eight candidates take twice this.
BUDGET, UNSEEN_A_CLASS = 300, 15
calls = 0


def is_right(reply, row):
    return re.sub(r"[\W_]", "", reply.lower()) == re.sub(r"[\W_]", "", row["expected"].lower())


def run_gepa(instruction, train, answer, reflect, budget, seed=0):
    import gepa
    from gepa.core.adapter import EvaluationBatch

    class Adapter:
        propose_new_texts = None

        def evaluate(self, batch, candidate, capture_traces=False):
            replies = [answer(candidate["prompt"], row) for row in batch]
            scores = [float(is_right(*each)) for each in zip(replies, batch)]
            return EvaluationBatch(replies, scores, list(zip(batch, replies)) if capture_traces else None)

        def make_reflective_dataset(self, candidate, batch, components):
            told = lambda row, reply: "Right." if is_right(reply, row) else f"Wrong. The class is {row['expected']}."
            return {"prompt": [{"Inputs": row["input"], "Generated Outputs": reply, "Feedback": told(row, reply)} for row, reply in batch.trajectories]}

    class Quiet:
        def log(self, _): pass

    return gepa.optimize({"prompt": instruction}, trainset=train[50:], valset=train[:50], adapter=Adapter(), reflection_lm=reflect,
                         max_metric_calls=budget, seed=seed, logger=Quiet()).best_candidate["prompt"]


if sys.argv[1] == "null":
    rows = [{"input": f"message {at}", "expected": f"class_{at % 4}"} for at in range(200)]
    mock = lambda _, row: row["expected"] if random.random() < 0.6 else "another"
    random.seed(1)
    found = [run_gepa("Give the class.", rows, mock, lambda _: f"```\nMind point {random.random()}.\n```", 500, seed) for seed in range(int(sys.argv[2]))]
    sys.exit(print(f"GEPA changed the prompt in {sum(each != 'Give the class.' for each in found)} of {len(found)}."))

path, url, first, tool = sys.argv[1:]
everything = [{"input": row["text"].strip(), "expected": row["category"]} for row in csv.DictReader(open(path))]
classes = sorted({row["expected"] for row in everything})
random.Random(1).shuffle(classes)
classes = sorted(classes[int(first):int(first) + 10])
random.Random(2).shuffle(everything)
unseen = [row for name in classes for row in [each for each in everything if each["expected"] == name][:UNSEEN_A_CLASS]]
train = [row for row in everything if row["expected"] in classes and row not in unseen]
INSTRUCTION = "Which class does the bank customer's message belong to? Answer with the name of the class alone.\n\n" + "\n".join(f"- {name}" for name in classes)


def chat(messages, most=16):
    global calls
    calls += 1
    body = json.dumps({"model": "m", "messages": messages, "temperature": 0, "max_tokens": most}).encode()
    request = urllib.request.Request(f"{url}/chat/completions", body, {"content-type": "application/json"})
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]


def turns(instruction, row, demos=()):
    """Examples are laid out as mihenk lays them out, so that only their choice differs."""
    user = lambda each, whole: {"role": "user", "content": (f"{instruction}\n\n" if whole else "") + f"Message: {each['input']}"}
    shown = [turn for at, demo in enumerate(demos) for turn in (user(demo, at == 0), {"role": "assistant", "content": demo["expected"]})]
    return shown + [user(row, True)]


def run_dspy():
    import dspy

    class Plain(dspy.Adapter):
        def __call__(self, lm, lm_kwargs, signature, demos, inputs):
            return [{"expected": chat(turns(INSTRUCTION, inputs, demos))}]

    dspy.configure(lm=dspy.LM("openai/m", api_base=url, api_key="none"), adapter=Plain())
    examples = [dspy.Example(**row).with_inputs("input") for row in train]
    search = dspy.BootstrapFewShotWithRandomSearch(lambda row, guess, trace=None: is_right(guess.expected, row), num_candidate_programs=8, num_threads=1)
    return search.compile(dspy.Predict("input -> expected"), trainset=examples[50:], valset=examples[:50]).demos


def write(file, rows):
    with open(file, "w") as out:
        table = csv.DictWriter(out, rows[0].keys())
        table.writeheader()
        table.writerows(rows)


def mihenk(*args):
    return json.loads(subprocess.run(["node", BIN, "-C", folder, *args, "--json"], stdout=subprocess.PIPE, check=True).stdout)


folder, variant, note = Path(tempfile.mkdtemp()), "baseline", ""
(folder / "baseline.md").write_text(INSTRUCTION + "\n\nMessage: {{ query }}")
settings = {"baseline": {"model": "compatible:m", "baseUrl": url, "prompt": "baseline.md", "temperature": 0, "maxTokens": 16}, "peer": {"decisions": "peer.csv"}}
(folder / "mihenk.yaml").write_text(json.dumps({"concurrency": 1, "variants": settings}))
if tool == "mihenk":
    write(folder / "train.csv", train)
    mihenk("import", "train.csv")
    result = mihenk("improve", "baseline", "--max-calls", str(BUDGET))
    variant, calls, note = result["variant"] or variant, result["calls"], json.dumps([result["verdict"], result["tried"]])
    (folder / "golden.json").unlink()
elif tool != "plain":
    ask = lambda instruction, row, demos=(): chat(turns(instruction, row, demos))
    reflect = lambda prompt: chat([{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt, 300)
    instruction, demos = (run_gepa(INSTRUCTION, train, ask, reflect, BUDGET), ()) if tool == "gepa" else (INSTRUCTION, run_dspy())
    spent, variant, note = calls, "peer", f"{len(demos)} examples, prompt changed: {instruction != INSTRUCTION}"
    write(folder / "peer.csv", [{"input": row["input"], "output": ask(instruction, row, demos)} for row in unseen])
    calls = spent
write(folder / "unseen.csv", unseen)
mihenk("import", "unseen.csv")
print(f"{tool}: {mihenk('run', variant, '--repeats', '1')['casesPassed']} of {len(unseen)} unseen, after {calls} calls. {note}")
shutil.rmtree(folder)
