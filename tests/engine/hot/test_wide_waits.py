import pytest

from designer.engine import dialects, plans
from tests.support.designs import bundle

NETWORK = "network: {get_resource: net}"
FILES = bundle(
    "resources:\n  net: {type: OS::Neutron::Net}\n"
    + "".join(
        f"  s{n}: {{type: OS::Neutron::Subnet, properties: {{{NETWORK}, cidr: 10.{n}.0.0/24}}}}\n"
        f"  p{n}: {{type: OS::Neutron::Port, properties: {{{NETWORK}}}}}\n"
        for n in range(100)
    )
)


@pytest.mark.parametrize("undeploy", [False, True])
def test_a_plan_keeps_the_order_without_listing_every_pair(undeploy):
    steps = plans.plan(FILES, "main.yaml", [], {}, undeploy=undeploy).steps
    kinds = "".join(own.node[0] for own in steps if own.node)
    assert kinds[:: -1 if undeploy else 1] == "n" + "s" * 100 + "p" * 100
    assert sum(len(own.after) for own in steps) < 1000


def test_the_canvas_is_spared_them_and_the_whole_graph_is_not():
    graph = dialects.graph(dialects.check(FILES, "main.yaml"), "main.yaml")
    assert (len(graph.all_edges(blanket=False)), len(graph.all_edges())) == (200, 10_200)
