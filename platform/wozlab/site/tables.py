"""The tables that join the apps. Lower layers read them from the settings and import an entry when they need it."""

# Each entry is a subclass of wozlab.crowd.kinds.Kind. The console offers them in this order.
KINDS = {
    "relay": "collection.relay.kind.Relay",
    "live": "collection.live.kind.Live",
    "live-eval": "evaluation.live.kind.LiveEval",
    "static-eval": "evaluation.static_replies.kind.StaticEval",
}

# The module that provides each protocol of a lower layer. wozlab.site.provider_types has mypy check that it does.
PROVIDERS = {
    "systems": "modeling.systems",
    "system_names": "modeling.systems",
    "checks": "modeling.checks",
    "taggers": "modeling.tagging.suggesting",
    "speech": "modeling.whisper",
    "voices": "modeling.piper",
    "stored_words": "collection.datasets.withheld_since",
    "job_access": "wozlab.site.security.jobs",
}

# What pages wait for from a worker process. Each is a wozlab.jobs.requests.RequestType.
REQUESTS = {
    "reply": "collection.live.replies.REPLIES",
    "suggestion": "collection.suggestions.asking.SUGGESTIONS",
    "transcript": "collection.voice.transcripts.TRANSCRIPTS",
    "clip": "collection.voice.clips.CLIPS",
    "trial reply": "modeling.playground.chats.TRIAL_REPLIES",
}

# Each Celery queue has a worker of its own, so that a chat never waits behind slower work. The value is its threads.
QUEUES = {"default": 4, "reply": 16, "slow": 192, "train": 1}

# The tasks that beat sends, and the seconds between them.
SCHEDULE = {
    "wozlab.jobs.tasks.sweep": 10,
    "wozlab.crowd.tasks.send_due_payments": 60,
    "wozlab.crowd.tasks.carry_over_states": 5,
    "collection.review.screening.screen_ended": 10,
    "collection.replacements.free_withheld_places": 30,
    "collection.voice.clips.drop_old_clips": 60,
    "evaluation.live.probing.probe_held_arms": 15,
}

# The console's sections, in groups: a label and the name of its route. Only superusers get the admin's.
NAVIGATION = {
    "Collect": {"Studies": "console", "Domains": "domains", "Datasets": "datasets"},
    "Train": {"Runs": "runs", "Systems": "systems", "Playground": "playground"},
    "Evaluate": {"Leaderboard": "leaderboard", "Schedules": "schedules", "Planner": "planner"},
    "Manage": {"Jobs": "jobs", "Audit log": "audit", "Admin": "admin:index"},
}

# The tabs that follow a study's overview and its kind's own: a label, and the name of a route that takes its name.
STUDY_TABS = {
    "Workers": "study-workers",
    "Recruiting": "study-recruiting",
    "Pay": "study-pay",
    "Preview": "study-preview",
    "Settings": "study-settings",
}

# The tabs that only some studies of a kind have: a label, its route, and the function that says whether a study does.
OPTIONAL_TABS = {"Report": ("study-conditions", "evaluation.conditions.findings.compares_conditions")}

# The tabs that reviewers do not get.
OWNERS_TABS = ["Pay"]

# Each entry is the function that does one kind of wozlab.jobs job. A suffix such as "@train" names its queue.
JOBS = {
    "import": "collection.datasets.importing.import_job",
    "freeze": "collection.datasets.freezing.freeze_job",
    "export": "collection.datasets.exporting.export_job",
    "train": "modeling.runs.training.train_job@train",
    "get": "modeling.public_corpora.get_job",
    "sample": "modeling.reproducing.datasets.sample_job",
    "score": "modeling.scores.scoring.score_job@train",
    "check-system": "modeling.checks.check_job@slow",
    "round": "modeling.schedules.rounds.round_job@train",
    "knowledge": "modeling.tagging.knowledge.import_job@train",
    "tag": "modeling.tagging.bulk.tag_job@train",
    "redact": "collection.datasets.redacting.purge_job",
    "erase": "collection.datasets.erasing.erase_job",
    "empty-log": "collection.datasets.database_file.empty_log_job",
    "discard": "wozlab.jobs.discarding.discard_job",
    "simulate": "evaluation.simulation.playing.simulate_job@train",
    "judge": "evaluation.judging.asking.judge_job@train",
    "report": "evaluation.report.exported.report_job",
}

# The kinds of job that cannot be cancelled, and are tried again until they are done.
MUST_FINISH = ["redact", "empty-log", "discard"]

# Whatever else keeps copies of people's words. Each takes a collection.datasets.withdrawing.Purge, and returns Notes.
PURGES = [
    "modeling.purging.purge_runs",
    "modeling.purging.purge_predictions",
    "modeling.purging.name_remote_systems",
    "evaluation.static_replies.purging.purge_items",
    "evaluation.judging.records.purge_judgements",
    "collection.voice.recordings.purge_recordings",
]

# What owners can share: the name of the route that shows one, and its model.
SHARED = {
    "study": "crowd.Study",
    "dataset": "collection.Dataset",
    "system": "modeling.System",
    "run": "modeling.System",
    "schedule": "modeling.Schedule",
    "domain": "collection.StoredDomain",
}

COMMANDS = {
    "demo": "wozlab.site.cli.serve.demo",
    "serve": "wozlab.site.cli.serve.serve",
    "doctor": "wozlab.site.cli.operations.doctor",
    "backup": "wozlab.site.cli.operations.backup",
    "restore": "wozlab.site.cli.operations.restore",
    "scenarios": "wozlab.site.cli.domain.scenarios",
    "domain check": "wozlab.site.cli.domain.check",
    "domain new": "wozlab.site.cli.domain.new",
    "domain search": "wozlab.site.cli.domain.search",
    "study create": "wozlab.site.cli.study.create",
    "study update": "wozlab.site.cli.study.update",
    "study sentences": "wozlab.site.cli.sentences.write",
    "study list": "wozlab.site.cli.study.list_studies",
    "study status": "wozlab.site.cli.study.status",
    "study launch": "wozlab.site.cli.launch.launch",
    "study pause": "wozlab.site.cli.study.pause",
    "study resume": "wozlab.site.cli.study.resume",
    "study close": "wozlab.site.cli.study.close",
    "study freeze": "wozlab.site.cli.dataset.freeze",
    "study export": "wozlab.site.cli.dataset.export_study",
    "dataset import": "wozlab.site.cli.dataset.import_dataset",
    "dataset list": "wozlab.site.cli.dataset.list_datasets",
    "dataset export": "wozlab.site.cli.dataset.export",
    "dataset stats": "wozlab.site.cli.dataset.stats",
    "dataset get": "wozlab.site.cli.corpora.get",
    "train": "wozlab.site.cli.train.train",
    "run list": "wozlab.site.cli.train.list_runs",
    "run cancel": "wozlab.site.cli.train.cancel",
    "run export": "wozlab.site.cli.train.export",
    "run archive": "wozlab.site.cli.archive.archive_run",
    "run unarchive": "wozlab.site.cli.archive.unarchive_run",
    "run delete": "wozlab.site.cli.archive.delete_run",
    "run settings": "wozlab.site.cli.train.settings",
    "reproduce eric-2017": "wozlab.site.cli.reproduce.eric",
    "reproduce wu-2022": "wozlab.site.cli.reproduce.wu",
    "predict": "wozlab.site.cli.score.predict",
    "score": "wozlab.site.cli.score.score",
    "compare": "wozlab.site.cli.score.compare",
    "leaderboard": "wozlab.site.cli.score.leaderboard",
    "scores list": "wozlab.site.cli.archive.list_scores",
    "scores archive": "wozlab.site.cli.archive.archive_score",
    "scores unarchive": "wozlab.site.cli.archive.unarchive_score",
    "scores delete": "wozlab.site.cli.archive.delete_score",
    "system add": "wozlab.site.cli.system.add",
    "system list": "wozlab.site.cli.system.list_systems",
    "system check": "wozlab.site.cli.system.check",
    "system archive": "wozlab.site.cli.archive.archive_system",
    "system unarchive": "wozlab.site.cli.archive.unarchive_system",
    "system delete": "wozlab.site.cli.archive.delete_system",
    "study rehearse": "wozlab.site.cli.rehearsal.rehearse",
    "study clear": "wozlab.site.cli.rehearsal.clear",
    "study simulate": "wozlab.site.cli.stand_ins.simulate",
    "study judge": "wozlab.site.cli.stand_ins.judge",
    "study report": "wozlab.site.cli.ratings.report",
    "ratings analyse": "wozlab.site.cli.ratings.analyse",
    "ratings plan": "wozlab.site.cli.ratings.plan",
    "study ledger": "wozlab.site.cli.pay.ledger",
    "study pay": "wozlab.site.cli.pay.pay",
    "study settle": "wozlab.site.cli.pay.settle",
    "study decide": "wozlab.site.cli.pay.decide",
    "study reconcile": "wozlab.site.cli.pay.reconcile",
    "dataset tag": "wozlab.site.cli.tagging.tag",
    "knowledge import": "wozlab.site.cli.tagging.import_knowledge",
    "participant erase": "wozlab.site.cli.participant.erase",
}

COMMAND_GROUPS = {
    "domain": "Check and draft the files that say what is talked about, and search their tables.",
    "study": "Open, watch and close studies.",
    "dataset": "Import, describe and export datasets.",
    "run": "List, stop, archive and delete trainings, and see a model's settings.",
    "reproduce": "Train and score a paper's models, and make its tables.",
    "scores": "List, archive and delete stored scores.",
    "system": "Add, list, check, archive and delete the systems that can reply.",
    "ratings": "Plan a human evaluation, and analyse ratings from anywhere.",
    "knowledge": "Import the knowledge graph that taggers train with.",
    "participant": "Act on a participant's request.",
}
