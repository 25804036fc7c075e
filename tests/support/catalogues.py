"""The five catalogues on loopback, in the reply shapes that their documentation and clients show."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from rapidfuzz import fuzz, process, utils

SERVICES = ("crossref", "semantic_scholar", "dblp", "openalex", "arxiv")
HTML = {"Content-Type": "text/html"}
FAILURES = {
    "outage": (503, HTML, "<h1>Service unavailable</h1>"),
    "rate limit": (429, {"Retry-After": "3600"}, ""),
    "block page": (200, HTML, "<html><body>Are you a robot?</body></html>"),
    "gateway's 404": (404, HTML, "<html><body>Not found</body></html>"),
    "error in JSON": (200, {}, '{"message": "Too many requests"}'),
    "empty body": (200, {}, ""),
}


@contextmanager
def serving(reply):
    """Yields the address of a server. `reply(request)` gives a status, headers, and a text or an iterator of bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = reply(self)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            try:
                self.wfile.writelines([body.encode()] if isinstance(body, str) else body)
            except ConnectionError:
                return

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def record(title, authors, year, venue="", **more):
    """`more` may hold doi, arxiv, version, abstract, updated (a notice's type) and only (the services with it)."""
    return {"title": title, "authors": authors, "year": year, "venue": venue, **more}


class Catalogues:
    """Searches return the nearest titles, right or not. `broken` maps a service to the reply that it always gives."""

    def __init__(self, records=()):
        self.records, self.broken, self.requests = list(records), {}, []

    def config(self, address):
        endpoints = {name: {"url": f"{address}/{name}", "interval_seconds": 0} for name in SERVICES}
        return {"online": True, "lookup": {"services": list(SERVICES), "endpoints": endpoints}}

    def __call__(self, request):
        url = urlsplit(request.path)
        _, service, path = url.path.split("/", 2)
        query = dict(parse_qsl(url.query))
        self.requests.append((service, unquote(path), query, request.headers))
        held = [one for one in self.records if service in one.get("only", SERVICES)]
        return self.broken.get(service) or getattr(self, service)(unquote(path), query, held)

    def crossref(self, path, query, held):
        registered = [one for one in held if one.get("doi")]
        own = [one for one in registered if not one["doi"].startswith("10.48550")]
        if path == "works":
            found = nearest(query["query.bibliographic"], own, 3, fuzz.token_set_ratio)
            return ok({"status": "ok", "message": {"items": [crossref_item(one) for one in found]}})
        doi = path.removeprefix("works/").removesuffix("/agency")
        if path.endswith("/agency") and with_doi(doi, self.records):
            return ok({"status": "ok", "message": {"DOI": doi, "agency": {"id": "datacite"}}})
        if found := with_doi(doi, own):
            return ok({"status": "ok", "message": crossref_item(found)})
        return 404, {"Content-Type": "text/plain"}, "Resource not found."

    def openalex(self, path, query, held):
        if path == "works":
            return ok({"meta": {}, "results": [openalex_item(one) for one in nearest(query["search"], held, 5)]})
        found = with_doi(path.removeprefix("works/doi:"), held)
        return ok(openalex_item(found)) if found else (404, HTML, "<h1>Not Found</h1>")

    def dblp(self, path, query, held):
        hits = [{"info": dblp_item(one)} for one in nearest(query["q"], held, 5)]
        return ok({"result": {"hits": {"@total": str(len(hits))} | ({"hit": hits} if hits else {})}})

    def semantic_scholar(self, path, query, held):
        found = [scholar_item(one) for one in nearest(query["query"], held, 1)]
        return ok({"data": found}) if found else (404, {}, '{"error": "Title match not found"}')

    def arxiv(self, path, query, held):
        preprints = [one for one in held if one.get("arxiv")]
        if "id_list" in query:
            return feed(arxiv_entry(one) for one in preprints if one["arxiv"] == query["id_list"])
        return feed(map(arxiv_entry, nearest(query["search_query"].removeprefix("ti:"), preprints, 5)))


def ok(body):
    return 200, {"Content-Type": "application/json"}, json.dumps(body)


def feed(entries):
    return 200, {}, f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'


def nearest(query, held, limit, scorer=fuzz.ratio):
    titles = [one["title"] for one in held]
    found = process.extract(query, titles, scorer=scorer, processor=utils.default_process, limit=limit, score_cutoff=40)
    return [held[index] for _, _, index in found]


def with_doi(doi, held):
    return next((one for one in held if (one.get("doi") or "").lower() == doi.lower()), None)


def crossref_item(one):
    return {
        "DOI": one["doi"],
        "title": [escape(one["title"])],
        "author": [{"given": name.rpartition(" ")[0], "family": name.split()[-1]} for name in one["authors"]],
        "issued": {"date-parts": [[one["year"], 6]]},
        "container-title": [one["venue"]],
    } | ({"updated-by": [{"DOI": "10.5555/notice", "type": one["updated"]}]} if "updated" in one else {})


def openalex_item(one):
    words = one.get("abstract", "").split()
    return {
        "id": "https://openalex.org/W1",
        "doi": one.get("doi") and f"https://doi.org/{one['doi']}",
        "title": one["title"],
        "publication_year": one["year"],
        "authorships": [{"author": {"display_name": name}} for name in one["authors"]],
        "primary_location": {"source": {"display_name": one["venue"]} if one["venue"] else None},
        "abstract_inverted_index": {w: [at for at, other in enumerate(words) if other == w] for w in words} or None,
        "is_retracted": "updated" in one,
    }


def dblp_item(one):
    authors = [{"text": f"{name} 0001"} for name in one["authors"]]
    return {
        "authors": {"author": authors[0] if len(authors) == 1 else authors},
        "title": one["title"] + ".",
        "venue": one["venue"] or "CoRR",
        "year": str(one["year"]),
        "url": "https://dblp.org/rec/1",
    } | ({"doi": one["doi"].upper()} if one.get("doi") else {})


def scholar_item(one):
    return {
        "paperId": "1",
        "title": one["title"],
        "authors": [{"name": f"{name[0]}. {name.split()[-1]}"} for name in one["authors"]],
        "year": one["year"],
        "venue": one["venue"] or "arXiv.org",
        "externalIds": {"DOI": one["doi"]} if one.get("doi") else None,
        "abstract": one.get("abstract"),
    }


def arxiv_entry(one):
    authors = "".join(f"<author><name>{escape(name)}</name></author>" for name in one["authors"])
    return (
        f"<entry><id>http://arxiv.org/abs/{one['arxiv']}v{one.get('version', 2)}</id>"
        f"<published>{one['year']}-01-02T00:00:00Z</published>"
        f"<title>{escape(one['title'])}</title><summary>{escape(one.get('abstract', ''))}</summary>{authors}</entry>"
    )
