from builders import make_context, make_paper

from paperaudit.modules.checks.claims.extraction import extract_claims


def test_a_claim_with_an_invented_quote_is_dropped_and_counted():
    claims = [{"quote": text, "text": text, "tags": ["theory"], "central": True} for text in ("We use Adam", "We clip")]
    context = make_context(make_paper("We clip gradients at one."), answers={"paper_claimer": {"claims": claims}})
    result = extract_claims(context)
    assert ([item.text for item in result.claims], result.dropped) == (["We clip"], 1)
