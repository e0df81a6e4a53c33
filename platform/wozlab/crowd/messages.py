"""What a worker is told at each kind of stop, as a heading and a sentence."""

from django.utils.translation import gettext_lazy as _

from wozlab.crowd.models import Assignment, Participant

Ending, Outcome = Participant.Ending, Assignment.Outcome

FULL = (_("This study is full"), _("All places are taken. Please return the task, or try this link again later."))
REFUSALS = {
    "full": FULL,
    "budget": FULL,
    "paused": (_("This study is paused"), _("The researchers have paused it. Please try this link again later.")),
    "closed": (_("This study has closed"), _("It takes no new participants. Please return the task.")),
    "blocked": (_("You cannot join this study"), _("If you think that this is a mistake, contact the researchers.")),
    "bad_link": (_("This link is not complete"), _("Go back to where you found it and open it from there again.")),
    "excluded": (_("You cannot join this study"), _("You took part in a related study. Please return the task.")),
    "erased": (_("You cannot join this study"), _("You have taken part before, and your data has been erased.")),
    "repeat": (_("You have already joined"), _("Open the link that you came by first, or return this task.")),
    "too_many": (
        _("Too many people are joining from your network"),
        _("Please wait five minutes and reload this page."),
    ),
    "not_ready": (_("This study is not ready"), _("Please tell the researchers, and try this link again later.")),
    "not_from_prolific": (
        _("We could not find your submission"),
        _("Go to Prolific and open the study from there. If you see this page again, message the researchers."),
    ),
    "wrong_study": (
        _("This link belongs to another study"),
        _("Go to Prolific and open the study from there. If you see this page again, message the researchers."),
    ),
    "submission_over": (
        _("Your submission has ended"),
        _("Prolific says that it was submitted, returned or timed out. If that is wrong, message the researchers."),
    ),
    "unverified": (_("We could not reach Prolific"), _("That is not your fault. Please reload this page in a minute.")),
}

ENDINGS = {
    Ending.FINISHED: (_("Thank you"), _("You have finished, and your work is saved.")),
    Ending.CAPPED: (_("Thank you"), _("You have done as many tasks as one person may in this study.")),
    Ending.FULL: (_("There is no more work"), _("The study has all that it needs from you. Thank you for coming.")),
    Ending.CLOSED: (_("The study has closed"), _("The researchers have closed it. Your work is saved.")),
    Ending.NOBODY_CAME: (_("No partner was found"), _("That is not your fault. Thank you for waiting.")),
    Ending.PARTNER_LEFT: (_("Your partner left"), _("That is not your fault, and your work is saved.")),
    Ending.TIMED_OUT: (_("Time ran out"), _("We did not hear from you in time. What you sent is saved.")),
    Ending.NO_CONSENT: (_("You chose not to take part"), _("Thank you for your time.")),
    Ending.FAILED_ONBOARDING: (_("This study is not a match"), _("Too many of your quiz answers were wrong.")),
    Ending.BLOCKED: (_("You cannot continue"), _("The researchers have ended your part in this study.")),
    Ending.BROKEN: (_("Something broke on our side"), _("That is not your fault. The researchers have been told.")),
}

SAVED = (_("Thank you"), _("Your work is saved."))
OUTCOMES = {
    Outcome.PARTNER_LEFT: ENDINGS[Ending.PARTNER_LEFT],
    Outcome.TIMED_OUT: ENDINGS[Ending.TIMED_OUT],
    Outcome.BROKEN: ENDINGS[Ending.BROKEN],
    Outcome.NOBODY_CAME: (_("Your partner did not arrive"), _("That is not your fault.")),
    Outcome.LEFT: (_("You were away"), _("We stopped looking for a partner while this page was closed.")),
    Outcome.REPORTED_ABUSE: (_("Thank you for telling us"), _("The researchers will look at the chat.")),
}
