"""How often the check of task success agrees with the model-labelled replies, and which it misjudges.

python -m benchmarks.task_success
"""

from scipy.stats import binomtest

from tests.dialogue.labelled import labelled_replies


def main() -> None:
    for title, held_out in (("Tuned on", False), ("Held out", True)):
        half = [each for each in labelled_replies() if each.held_out == held_out]
        missed = [each for each in half if each.judged() != each.right]
        agreed, right = len(half) - len(missed), sum(each.right for each in half)
        low, high = binomtest(agreed, len(half)).proportion_ci(method="wilson")
        print(
            f"{title}: {agreed} of {len(half)}, {100 * agreed / len(half):.1f}% ({100 * low:.1f} to {100 * high:.1f})"
        )
        print(f"  wrong replies passed: {sum(not each.right for each in missed)} of {len(half) - right}")
        print(f"  right replies failed: {sum(each.right for each in missed)} of {right}")
        for each in missed:
            print(f"  {'failed' if each.right else 'passed'}: {each.scenario.task.text} | {each.reply}")


if __name__ == "__main__":
    main()
