"""The ways in which published work turns replies into BLEU and entity F1. Their figures do not compare."""

from modeling.metrics.protocols.glmp import GlmpReader
from modeling.metrics.protocols.paper import Canonicaliser
from modeling.metrics.protocols.reading import ScoringProtocol
from modeling.metrics.protocols.unifiedskg import SubstringReader

PROTOCOLS = {
    "paper": ScoringProtocol(Canonicaliser, "canonical-2", sentence_bleu=True, skips_empty_references=False),
    "glmp": ScoringProtocol(GlmpReader, "joined-1", sentence_bleu=False, skips_empty_references=True),
    "unifiedskg": ScoringProtocol(SubstringReader, "substrings-1", sentence_bleu=False, skips_empty_references=True),
}
