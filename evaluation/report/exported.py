"""A study's ratings as a file."""

from evaluation.report.ratings_file import ratings_csv
from evaluation.report.studies import ratings_of
from wozlab.crowd.models import Study


def exported_ratings(study: Study) -> str:
    return ratings_csv(ratings_of(study))
