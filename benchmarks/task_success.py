"""How often the check of task success agrees with the model-labelled replies, and which it misjudges.

python -m benchmarks.task_success
"""

from scipy.stats import binomtest

from tests.dialogue.labelled import labelled_replies


def main() -> None:
    sets = {
        "Tuned on": [each for each in labelled_replies() if not each.held_out] + labelled_replies("tuning"),
        "Held out": [each for each in labelled_replies() if each.held_out],
        "Fresh": labelled_replies("fresh"),
    }
    for title, replies in sets.items():
        missed = [each for each in replies if each.judged() != each.right]
        agreed, right = len(replies) - len(missed), sum(each.right for each in replies)
        low, high = binomtest(agreed, len(replies)).proportion_ci(method="wilson")
        print(f"{title}: {agreed} of {len(replies)}, {agreed / len(replies):.1%} ({low:.1%} to {high:.1%})")
        print(f"  wrong replies passed: {sum(not each.right for each in missed)} of {len(replies) - right}")
        print(f"  right replies failed: {sum(each.right for each in missed)} of {right}")
        for each in missed:
            print(f"  {'failed' if each.right else 'passed'}: {each.scenario.task.text} | {each.reply}")


if __name__ == "__main__":
    main()
