"""The local page. It listens on loopback only, and keeps nothing that it is sent."""

import io
import logging
import re
import socket
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.serving import BaseWSGIServer, make_server

from lexage.data import bundled_languages
from lexage.errors import LexageError, require_one_of
from lexage.files.decoding import COMPRESSIONS
from lexage.files.output import write_table
from lexage.files.saved import PathLike
from lexage.language.languages import language as described
from lexage.lexicon.lexicon import Lexicon
from lexage.reading.inputs import SUFFIXES
from lexage.reading.texts import Texts, read_texts
from lexage.web.pages import MOST_CHARACTERS, STATIC, render, report
from lexage.web.views import DEFAULT_AGE, text_views

HOST = "127.0.0.1"
UPLOAD_MEGABYTES = 25
WORDS_SHOWN = 1000
POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'self'"


def create_app(lexicon: PathLike | Lexicon | None = None) -> Flask:
    """`lexicon` takes the place of the bundled one for its language."""
    own = {} if lexicon is None else {(loaded := Lexicon.load(lexicon)).lang: loaded}
    languages = list(dict.fromkeys([*own, "en", *bundled_languages("lexicon")]))
    app = Flask(__name__, static_folder=STATIC)
    app.config.update(
        MAX_CONTENT_LENGTH=UPLOAD_MEGABYTES << 20,
        MAX_FORM_MEMORY_SIZE=UPLOAD_MEGABYTES << 20,
        TRUSTED_HOSTS=[HOST, "localhost"],
    )

    def language() -> str:
        require_one_of("language", lang := request.form.get("lang", languages[0]), languages)
        return lang

    def pasted() -> tuple[Texts, float]:
        text = request.form.get("text", "").replace("\r\n", "\n")
        frame = pl.DataFrame({"id": [request.form.get("title") or "Your text"], "text": [text]})
        age = request.form.get("age", float(DEFAULT_AGE), type=float)
        return Texts.of(frame, language()).held(MOST_CHARACTERS), age

    def looked_up() -> pl.DataFrame:
        words = [word.strip() for word in re.split(r"[\n\r\t,;]", request.form.get("words", ""))]
        return Lexicon.load(own.get(language()), language()).look_up(list(filter(None, words)))

    @app.get("/")
    def page() -> str:
        names = {code: described(code).name or code for code in languages}
        return render("page.html", languages=names, age=DEFAULT_AGE, megabytes=UPLOAD_MEGABYTES)

    @app.post("/text")
    def marked_text() -> str:
        texts, age = pasted()
        (view,) = text_views(texts, age, None, own.get(language()))
        return render("text.html", view=view, age=age, lang=language(), percentile=95)

    @app.post("/report")
    def whole_report() -> Response:
        texts, age = pasted()
        html = report(texts, age=age, lexicon=own.get(language()), lang=language())
        return send_file(io.BytesIO(html.encode()), as_attachment=True, download_name="report.html")

    @app.post("/file")
    def text_of_file() -> Response:
        upload = request.files["file"]
        return Response(_uploaded_text(upload, language()), mimetype="text/plain")

    @app.post("/words")
    def word_table() -> str:
        table = looked_up()
        return render("words.html", rows=table.head(WORDS_SHOWN).to_dicts(), total=table.height)

    @app.post("/words.<any(csv, xlsx):suffix>")
    def word_file(suffix: str) -> Response:
        with TemporaryDirectory() as folder:
            write_table(looked_up(), out=(path := Path(folder, f"words.{suffix}")))
            content = io.BytesIO(path.read_bytes())
        return send_file(content, as_attachment=True, download_name=path.name)

    _guard(app)
    return app


def _uploaded_text(upload: Any, lang: str) -> str:
    name = upload.filename or "the file"
    suffix = Path(name).suffix.lower()
    if suffix in COMPRESSIONS:
        raise LexageError(f"{name}: is compressed; unpack it first")
    with TemporaryDirectory() as folder:
        upload.save(path := Path(folder, "upload" + (suffix if suffix in SUFFIXES else "")))
        try:
            texts = Texts.of(path, lang).held(MOST_CHARACTERS)
            for batch in texts:
                for cause in batch.rows["cause"].drop_nulls():
                    raise LexageError(cause)
        except LexageError as error:
            raise LexageError(str(error).replace(str(path), name)) from error
    return "\n\n".join(read_texts(texts)["text"])


def _guard(app: Flask) -> None:
    @app.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403)

    @app.after_request
    def forbid_outside_assets(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(LexageError)
    def explain(error: LexageError) -> Response:
        return Response(str(error), 400, mimetype="text/plain")

    @app.errorhandler(RequestEntityTooLarge)
    def explain_limit(_: RequestEntityTooLarge) -> Response:
        message = f"That is over the limit of {UPLOAD_MEGABYTES} MB. lexage score has none."
        return Response(message, 413, mimetype="text/plain")


def local_server(port: int, lexicon: PathLike | Lexicon | None = None) -> BaseWSGIServer:
    """Listening, and ready for `serve_forever`. Port 0 takes any that is free."""
    app = create_app(lexicon)
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        with socket.create_server((HOST, port)) as listener:
            return make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    except (OSError, OverflowError) as error:
        raise LexageError(f"cannot listen on port {port}; choose another with --port") from error
