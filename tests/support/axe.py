from tests.support.designs import ROOT
from tests.support.server import until

AXE = ROOT / "static/node_modules/axe-core/axe.min.js"


def serious_findings(page):
    page.evaluate(AXE.read_text() + ";0")
    until(
        lambda: page.evaluate("!document.getAnimations().some((a) => a instanceof CSSTransition)")
    )
    return [
        f"{page.url} {own['id']}: {node['html'][:160]} {node['failureSummary'][:240]!r}"
        for own in page.evaluate("axe.run()")["violations"]
        if own["impact"] in ("serious", "critical")
        for node in own["nodes"]
    ]
