"""What the site offers under a card, a proposition or a figure: its citation, and its files."""

from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.writers.html5 import HTML5Translator

from fmb.pages.exports import FORMATS
from fmb.publish.edition import Edition
from fmb.publish.extension.boxes import Box
from fmb.publish.extension.citation import part_citations
from fmb.publish.extension.downloads import site_file
from fmb.publish.extension.places import opening_name
from fmb.publish.figures import FOLDER

# A statement that we only quote should be cited from its source.
_QUOTED = "(cited:"


class _Tools(nodes.General, nodes.Element):
    """Its ``html`` is an attribute, so that the search doesn't index it."""


class _AddTools(SphinxPostTransform):
    default_priority = 200
    formats = ("html",)

    def run(self, **options: Any) -> None:
        edition: Edition = self.config.fmb_edition
        for box in self.document.findall(Box):
            if box.claim:
                name = f"Claim {box.claim} (verdict: {box['kind']})"
            elif box["kind"] == "theorem" and box["ids"] and _QUOTED not in box.astext():
                name = opening_name(box) or f"Statement {box['ids'][0]}"
            else:
                continue
            box.append(_Tools(html=self._citation(name, self.env.docname, box["ids"][0])))
        for figure in list(self.document.findall(nodes.figure)):
            if not (original := figure.get("original") or figure["ids"]):
                continue
            label = original[0]
            page = self.env.domaindata["std"]["anonlabels"].get(label, [self.env.docname])[0]
            files = self._files(label) if label in edition.figures else ""
            tools = _Tools(html=files + self._citation(f"Figure {label}", page, label))
            figure.parent.insert(figure.parent.index(figure) + 1, tools)

    def _files(self, label: str) -> str:
        return "".join(
            f'<a href="{site_file(self.env.docname, f"{FOLDER}/{label}.{suffix}")}" download '
            f'aria-label="{suffix.upper()} of {label}">{suffix.upper()}</a>'
            for suffix in FORMATS
        )

    def _citation(self, name: str, page: str, anchor: str) -> str:
        address, path = self.config.fmb_edition.address, f"{page}.html#{anchor}"
        link = address.url + path if address else path
        blocks = "".join(
            f'<div class="highlight"><pre>{escape(text)}</pre></div>'
            for text in part_citations(self.config, name, anchor, link)
        )
        if not address:
            # The page's script puts the site's address first, if it is being served from one.
            blocks = blocks.replace(path, f'<span class="fmb-path">{path}</span>')
        summary = f'<summary aria-label="Cite {escape(name)}">Cite</summary>'
        return f'<details class="fmb-cite">{summary}{blocks}</details>'


def _write(writer: HTML5Translator, tools: _Tools) -> None:
    writer.body.append(f'<div class="fmb-tools">{tools["html"]}</div>\n')
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_node(_Tools, html=(_write, None))
    app.add_post_transform(_AddTools)
