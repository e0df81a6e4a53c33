"""A tuned language model as a folder that transformers loads."""

import shutil
from pathlib import Path

from modeling.models import Run
from modeling.recipes import import_heavy, recipe_named
from modeling.runs.files import local_copy
from wozlab.crowd.audit import record
from wozlab.crowd.models.audit import AuditEntry
from wozlab.dialogue.errors import InputError
from wozlab.jobs.folders import scratch

EXPORTED = "export-model"


def export_run(run: Run, out: Path) -> None:
    recipe = recipe_named(run.model)
    if not recipe.prompted:
        raise InputError(f'"{run}" is a {run.model}, which transformers cannot load. Name a run of fine-tune.')
    if not run.finished_at:
        raise InputError(f'The run "{run}" is {run.state}. Only a finished run can be exported.')
    try:
        # Beside another model's files, transformers might load those.
        if out.exists() and any(out.iterdir()):
            raise InputError(f"{out}: is not empty. Name a new folder.")
        out.mkdir(parents=True, exist_ok=True)
        with local_copy(run) as checkpoint, scratch() as made:
            import_heavy(recipe.code).export(checkpoint, made)
            record(None, EXPORTED, run, {"folder": run.folder, "out": str(out)})
            # Without its config.json, a folder that was left half full is no model.
            for file in sorted(made.iterdir(), key=lambda file: file.name == "config.json"):
                # Not moved: safetensors makes its file readable by its owner alone.
                shutil.copyfile(file, out / file.name)
    except OSError as error:
        raise InputError(f"{out}: cannot write there ({error.strerror}). Choose another folder.") from None


def was_exported(run: Run) -> bool:
    return AuditEntry.objects.filter(action=EXPORTED, details__folder=run.folder).exists()
